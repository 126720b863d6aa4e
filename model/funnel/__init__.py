"""From all candidates to the hard ones: overlap, then sentence vectors, then entailment."""
