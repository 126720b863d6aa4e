"""Active labelling: which pairs are worth people's time, and learning from their answers."""
