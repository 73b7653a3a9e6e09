// A patient's personal edges at their top genes.
// Returns: path
// Needs: personal_edges
// Defaults: {"limit": 80}
// Include: patient
MATCH (p)<-[d:CANDIDATE_DRIVER_OF]-(g) WHERE d.rank <= $top AND d.run = $run
WITH g, d
MATCH path = (g)-[e:REWIRED_WITH]-() WHERE [e.cohort, e.run] = [$cohort, $run] AND $patient IN e.patients
WITH path ORDER BY d.rank LIMIT $limit
RETURN path
