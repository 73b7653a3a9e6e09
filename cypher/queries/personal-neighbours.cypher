// A patient's personal network around one gene.
// Returns: neighbour, change, patients
// Empty: The patient has no personal edge at this gene, or the run skipped the patient.
// Needs: personal_edges
MATCH (g:Gene {symbol: $gene}) USING INDEX g:Gene(symbol)
MATCH (g)-[e:REWIRED_WITH]-(other)
WHERE [e.cohort, e.run] = [$cohort, $run] AND $patient IN e.patients
RETURN other.symbol AS neighbour, e.change AS change, size(e.patients) AS patients
ORDER BY neighbour, change
