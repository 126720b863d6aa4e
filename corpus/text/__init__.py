"""Vietnamese text: its spelling, its words and tags, and where two sentences differ."""
