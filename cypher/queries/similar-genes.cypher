// Genes with a role in the network like this one's, by the cosine similarity of one run's vectors.
// Returns: gene, similarity
// Empty: This gene has no vector in the run: it has no edge in the embedded graph.
// Needs: embedding_key
// Defaults: {"limit": 10}
MATCH (own:Embedding {cohort: $cohort, run: $run, of: 'gene', name: $gene})
// Include: nearest
RETURN name AS gene, similarity
