// The shortest paths from a gene to known drivers.
// Returns: path
// Defaults: {"limit": 15}
// Include: paths_to_known
RETURN path LIMIT $limit
