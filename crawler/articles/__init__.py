"""Reading, storing and removing articles."""
