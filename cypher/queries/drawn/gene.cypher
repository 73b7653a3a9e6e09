// The patients whom a gene drives, and their other drivers.
// Returns: path
// Defaults: {"top": 3, "limit": 15}
MATCH (:Gene {symbol: $gene})-[d:CANDIDATE_DRIVER_OF]->(p)
WHERE d.rank <= $top AND d.run = $run AND EXISTS { (p)-[:IN_COHORT]->({name: $cohort}) }
WITH p, d ORDER BY d.rank, d.score DESC, p.id LIMIT $limit
MATCH path = (p)<-[other:CANDIDATE_DRIVER_OF]-() WHERE other.rank <= $top AND other.run = $run
RETURN path
