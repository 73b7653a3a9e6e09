// The shortest paths in the reference network from a gene to another that is a known driver.
// Returns: known_driver, steps, path
// Empty: The gene is not in the network, or no known driver lies within six steps of it.
// Include: paths_to_known
WITH DISTINCT [node IN nodes(path)[..-1] | node.symbol] AS genes
RETURN genes[-1] AS known_driver, size(genes) - 1 AS steps, genes AS path
ORDER BY known_driver, path LIMIT $limit
