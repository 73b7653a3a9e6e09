// Patients like this one, by the cosine similarity of one run's vectors.
// Returns: patient, similarity
// Needs: embedding_key
// Defaults: {"limit": 10}
MATCH (own:Embedding {cohort: $cohort, run: $run, of: 'patient', name: $patient})
// Include: nearest
RETURN name AS patient, similarity
