// The patients in whom a gene is a driver.
// Returns: patient, rank, score, mutated, protein_change, alteration, other_changes
// Empty: The gene ranks this high in no patient. Raise top, or see gene-alterations for its carriers.
MATCH (:Gene {symbol: $gene})-[d:CANDIDATE_DRIVER_OF]->(p)
WHERE CASE WHEN $mutated THEN d.mutated_rank ELSE d.rank END <= $top AND d.run = $run
WITH d, p
MATCH (p)-[member:IN_COHORT]->(:Cohort {name: $cohort})
RETURN member.id AS patient, d.rank AS rank, d.score AS score, d.mutated AS mutated,
  d.protein_change AS protein_change, coalesce(d.alteration, CASE WHEN d.mutated THEN 'mutation' END) AS alteration,
  d.other_changes AS other_changes
ORDER BY rank, score DESC, patient
