"""LPDriver (BMC Bioinformatics 25:34, 2024), one module per stage."""
