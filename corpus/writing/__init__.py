"""Writing rounds, in which people make the hard pairs that the news does not contain."""
