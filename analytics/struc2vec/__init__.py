"""The struc2vec driver classifier: genes with like mutation profiles are linked, embedded and classified."""
