"""Fetches, configures, starts and stops the local Neo4j."""
