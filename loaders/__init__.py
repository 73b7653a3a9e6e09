"""Files and downloads to model objects. Knows formats and gene names, and no database."""
