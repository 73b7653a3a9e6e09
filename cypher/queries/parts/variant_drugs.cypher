// The claims that fit $variants, which need not be stored.
UNWIND $variants AS given
MATCH (g:Gene {symbol: given.gene})
WITH DISTINCT g, given.consequence AS consequence, given.protein_change AS change
// Include: drug_claims
// Include: drug_columns
