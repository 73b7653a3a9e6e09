"""The default method: mutation evidence, gene context and the network in one additive score."""
