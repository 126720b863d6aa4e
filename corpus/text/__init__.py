"""The words and tags of a sentence, and where two sentences differ."""
