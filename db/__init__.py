"""Tables, constraints, engine and migrations."""
