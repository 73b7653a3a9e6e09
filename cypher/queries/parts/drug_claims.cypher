// From a gene g, a consequence and a protein change, the claims that fit that very variant.
MATCH (drug)-[t:TARGETS]->(g)
WITH g, consequence, change, drug, t,
  split(replace(toUpper(coalesce(t.variant, 'MUTATION')), '/', ', '), ', ') AS named,
  consequence IN ['amplification', 'deep_deletion'] AS copied
WITH g, consequence, change, drug, t, CASE
    WHEN toUpper(change) IN named THEN 0
    WHEN consequence = 'missense' AND left(change, size(change) - 1) IN named THEN 1
    WHEN any(kind IN named WHERE kind IN CASE
      WHEN consequence = 'amplification' THEN ['AMPLIFICATION']
      WHEN consequence = 'deep_deletion' THEN ['DELETION', 'LOSS', 'LOSS-OF-FUNCTION']
      WHEN consequence IN ['frameshift', 'nonsense', 'splice']
        THEN ['LOSS-OF-FUNCTION', 'DELETERIOUS MUTATION', 'TRUNCATING MUTATION']
      ELSE [] END) THEN 2
    WHEN t.variant IS NULL OR ('MUTATION' IN named AND NOT copied) THEN 3
  END AS fit
WHERE fit IS NOT NULL AND EXISTS { (:DrugCollection {name: t.collection, status: 'ready'}) }
WITH t.effect AS effect, drug.name AS drug, g.symbol AS gene, coalesce(change, consequence) AS variant,
  t.variant AS evidence_for, fit, t
ORDER BY t.disease, t.source
WITH effect, drug, gene, variant, evidence_for, fit, min(t.level) AS level,
  collect(DISTINCT t.disease) AS diseases, collect(DISTINCT coalesce(t.source, t.collection)) AS sources
ORDER BY CASE effect WHEN 'sensitivity' THEN 0 WHEN 'resistance' THEN 1 WHEN 'interaction' THEN 3 ELSE 2 END,
  effect, fit, level, gene, drug, variant, evidence_for
