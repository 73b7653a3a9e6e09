// The vectors nearest to own. Neo4j maps a cosine onto 0 to 1, and refuses a vector of zeros.
WITH own, own.vector AS vector WHERE any(x IN vector WHERE x <> 0)
MATCH (other:Embedding {cohort: own.cohort, run: own.run, of: own.of})
WHERE other.name IS NOT NULL AND other <> own
WITH other, vector, other.vector AS theirs WHERE any(x IN theirs WHERE x <> 0)
WITH other.name AS name, 2 * vector.similarity.cosine(vector, theirs) - 1 AS similarity
ORDER BY similarity DESC, name LIMIT $limit
