"""How likely two sentences are to say the same, at each depth of the funnel. No labels needed."""

from collections.abc import Sequence

from scipy.special import expit

from model.conflicts.possible import Conflict


def at_a_glance(cosine: float, first: str, second: str, conflicts: Sequence[Conflict]) -> float:
    """From the sentence vectors and the rules. Word overlap has no say."""
    lengths = min(len(first), len(second)) / max(len(first), len(second))
    clashes = sum(conflict.is_clash for conflict in conflicts)
    in_place = any(conflict.in_place for conflict in conflicts)
    one_sided = len(conflicts) - clashes
    odds = 12 * (cosine - 0.9) + 4 * (lengths - 0.8) - 1.5 * clashes - in_place - 0.8 * one_sided
    return float(expit(odds))


def once_read(glance: float, entailment: float) -> float:
    """Entailment decides. It is sure of too many pairs to rank them, so the glance does that."""
    return entailment * (0.6 + 0.4 * glance)
