// The genes that are drivers in the most patients; share is of the patients whom the run ranked.
// Returns: gene, patients, share, mutated_patients, ranked_first
// Include: drivers
WITH c, g, count(*) AS patients, count(CASE WHEN d.mutated THEN 1 END) AS mutated_patients,
  count(CASE WHEN d.rank = 1 THEN 1 END) AS ranked_first
ORDER BY patients DESC, g.symbol LIMIT $limit
MATCH (c)<-[:USED]-(r:Run {cohort: $cohort, key: $run})
RETURN g.symbol AS gene, patients, toFloat(patients) / r.patients AS share, mutated_patients, ranked_first
ORDER BY patients DESC, gene
