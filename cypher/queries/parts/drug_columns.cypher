// The result of drug_claims.
RETURN effect, drug, gene, variant, evidence_for, ['variant', 'codon', 'kind', 'gene'][fit] AS match,
  level, diseases, sources
