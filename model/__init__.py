"""Plain typed data that every other folder shares."""
