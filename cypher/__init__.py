"""Model objects to and from Neo4j. The only code that holds a driver."""
