// Binds each member and patient p of $cohort to its drivers g, by the call d.
MATCH (c:Cohort {name: $cohort})<-[member:IN_COHORT]-(p)<-[d:CANDIDATE_DRIVER_OF]-(g)
WHERE CASE WHEN $mutated THEN d.mutated_rank ELSE d.rank END <= $top AND d.run = $run
