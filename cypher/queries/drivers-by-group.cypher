// The commonest drivers for each value of a clinical column; share is of the group's ranked patients.
// Returns: group, group_size, gene, patients, share
// Defaults: {"limit": 5}
// Include: drivers
  AND p[$column] IS NOT NULL
WITH p[$column] AS group, p, collect(g.symbol) AS symbols
WITH group, count(*) AS group_size, collect(symbols) AS lists
CALL (lists) {
  UNWIND lists AS symbols UNWIND symbols AS gene
  RETURN gene, count(*) AS patients ORDER BY patients DESC, gene LIMIT $limit
}
RETURN group AS group, group_size, gene, patients, toFloat(patients) / group_size AS share
ORDER BY group, patients DESC, gene
