// A patient's ranked genes, with the gene sets that list them.
// Returns: rank, gene, score, mutated, protein_change, known_in, known_effect, known_reason, known_source, alteration, other_changes
// Empty: The run has no such gene for this patient. Its account says whom it skipped, and why.
// Defaults: {"top": 10}
// Include: patient
MATCH (p)<-[d:CANDIDATE_DRIVER_OF]-(g)
WHERE CASE WHEN $mutated THEN d.mutated_rank ELSE d.rank END <= $top AND d.run = $run
RETURN d.rank AS rank, g.symbol AS gene, d.score AS score, d.mutated AS mutated,
  d.protein_change AS protein_change,
  COLLECT { MATCH (g)-[:MEMBER_OF]->(known {status: 'ready'}) RETURN known.name ORDER BY known.name } AS known_in,
  d.known_effect AS known_effect, d.known_reason AS known_reason, d.known_source AS known_source,
  coalesce(d.alteration, CASE WHEN d.mutated THEN 'mutation' END) AS alteration,
  d.other_changes AS other_changes
ORDER BY rank, gene
