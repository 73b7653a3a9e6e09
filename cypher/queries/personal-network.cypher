// Every edge of a patient's personal network, and how many patients share it.
// Returns: gene_a, gene_b, change, patients
// Empty: The patient has no personal edge, or the run skipped the patient. Its account tells which.
// Needs: personal_edges
MATCH (a)-[e:REWIRED_WITH {cohort: $cohort, run: $run}]->(b) USING INDEX e:REWIRED_WITH(cohort, run)
WHERE $patient IN e.patients
RETURN a.symbol AS gene_a, b.symbol AS gene_b, e.change AS change, size(e.patients) AS patients
ORDER BY gene_a, gene_b, change
