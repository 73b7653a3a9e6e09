// A patient's drivers, and the reference edges among them.
// Returns: patient_node, driver, ranked, edges
// Defaults: {"top": 10}
// Include: patient
MATCH (p)<-[d:CANDIDATE_DRIVER_OF]-(g) WHERE d.rank <= $top AND d.run = $run
WITH p, collect(g) AS genes, collect(d) AS calls
UNWIND genes AS g
RETURN p AS patient_node, g AS driver, [d IN calls WHERE startNode(d) = g] AS ranked,
  [(g)-[e:INTERACTS_WITH]->(other) WHERE other IN genes AND e.network = $network | e] AS edges
