"""Naming what the two directions of entailment say together."""

from typing import Literal

Relation = Literal[
    "paraphrase", "first_says_more", "second_says_more", "contradiction", "different"
]


def relation_of(forward: float, backward: float, contradiction: float) -> Relation:
    """`forward` is the probability that sentence 1 entails sentence 2."""
    if min(forward, backward) >= 0.5:
        return "paraphrase"
    if max(forward, backward) >= 0.5:
        return "first_says_more" if forward > backward else "second_says_more"
    return "contradiction" if contradiction >= 0.5 else "different"
