"""Published methods that join mutations to expression through a network."""
