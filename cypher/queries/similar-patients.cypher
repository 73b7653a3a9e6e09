// Patients like this one, by the cosine similarity of one run's vectors.
// Returns: patient, similarity
// Empty: This patient has no vector in the run, for lack of a mutation in an embedded gene, or no other has one.
// Needs: embedding_key
// Defaults: {"limit": 10}
MATCH (own:Embedding {cohort: $cohort, run: $run, of: 'patient', name: $patient})
// Include: nearest
RETURN name AS patient, similarity
