"""Pure, seeded functions from model objects to model objects: no files, database or printing."""
