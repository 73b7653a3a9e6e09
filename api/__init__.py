"""Which genes drive each patient's tumour, and why."""
