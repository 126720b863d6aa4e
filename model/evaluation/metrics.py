"""Accuracy and F1 with their intervals, and McNemar's test."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

THRESHOLD = 0.5
_RESAMPLES = 1000
_Z = 1.959964


@dataclass(frozen=True)
class Metrics:
    """Precision, recall and F1 are of the paraphrase class. A rate of nothing is 0."""

    accuracy: float
    precision: float
    recall: float
    f1: float
    macro_f1: float


METRICS = [field.name for field in fields(Metrics)]


def outcomes(labels: ArrayLike, scores: ArrayLike) -> NDArray[np.int64]:
    """Code true negatives as 0, false positives 1, false negatives 2 and true positives 3."""
    return 2 * np.asarray(labels, np.int64) + (np.asarray(scores) >= THRESHOLD)


def confusion(labels: ArrayLike, scores: ArrayLike) -> NDArray[np.int64]:
    return np.bincount(outcomes(labels, scores), minlength=4)


def is_right(labels: ArrayLike, scores: ArrayLike) -> NDArray[np.bool_]:
    return np.isin(outcomes(labels, scores), (0, 3))


def measure(labels: ArrayLike, scores: ArrayLike) -> Metrics:
    return Metrics(*_rates(confusion(labels, scores), _ratio).tolist())


def intervals(
    labels: ArrayLike, scores: ArrayLike, groups: Sequence[int], *, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """Find 95% intervals by resampling whole groups, whose pairs stand or fall together.

    Resampling claims certainty where a sample has no errors, so no interval is narrower than
    Wilson's.
    """
    group_of = np.unique(groups, return_inverse=True)[1]
    by_group = np.zeros((group_of.max() + 1, 4), np.int64)
    np.add.at(by_group, (group_of, outcomes(labels, scores)), 1)
    kinds, times = np.unique(by_group, axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(times.sum(), times / times.sum(), _RESAMPLES)
    low, high = np.quantile(_rates((draws @ kinds).T, _ratio), [0.025, 0.975], axis=1)
    counts = by_group.sum(axis=0)
    low = np.minimum(low, _rates(counts, lambda hits, of: _wilson(hits, of, -_Z)))
    high = np.maximum(high, _rates(counts, lambda hits, of: _wilson(hits, of, _Z)))
    return dict(zip(METRICS, zip(low.tolist(), high.tolist(), strict=True), strict=True))


def accuracy_gain(
    labels: ArrayLike, scores: ArrayLike, other: ArrayLike, groups: Sequence[int], *, seed: int = 0
) -> tuple[float, float, float]:
    """Return how much more accurate `scores` are than `other`, with a paired 95% interval."""
    ahead = is_right(labels, scores).astype(int) - is_right(labels, other)
    group_of = np.unique(groups, return_inverse=True)[1]
    sums, sizes = np.bincount(group_of, ahead), np.bincount(group_of)
    chance = np.random.default_rng(seed)
    draws = (chance.integers(len(sums), size=len(sums)) for _draw in range(_RESAMPLES))
    low, high = np.quantile([sums[at].sum() / sizes[at].sum() for at in draws], [0.025, 0.975])
    # Resampling claims certainty where the two never differ, which Wilson's interval does not.
    gain, least = float(ahead.mean()), _wilson(0, len(ahead), _Z)
    return gain, max(-1, min(float(low), gain - least)), min(1, max(float(high), gain + least))


def mcnemar(labels: ArrayLike, scores: ArrayLike, other_scores: ArrayLike) -> dict[str, float]:
    """Count the pairs that only one of two models gets right, with the exact two-sided p-value."""
    from statsmodels.stats.contingency_tables import mcnemar as test

    right, other_right = is_right(labels, scores), is_right(labels, other_scores)
    only_model, only_other = int((right & ~other_right).sum()), int((other_right & ~right).sum())
    p = float(test([[0, only_model], [only_other, 0]]).pvalue)
    return {"only_model": only_model, "only_other": only_other, "p": p}


def _rates(counts: NDArray[np.int64], share: Any) -> NDArray[np.float64]:
    """Compute `METRICS` from the four counts. F1 is 2J / (1 + J), with J a plain proportion."""
    tn, fp, fn, tp = counts
    yes, no = share(tp, tp + fp + fn), share(tn, tn + fp + fn)
    f1, f1_of_no = 2 * yes / (1 + yes), 2 * no / (1 + no)
    accuracy = share(tp + tn, tp + tn + fp + fn)
    return np.array([accuracy, share(tp, tp + fp), share(tp, tp + fn), f1, (f1 + f1_of_no) / 2])


def _ratio(hits: Any, of: Any) -> Any:
    return hits / np.maximum(of, 1)


def _wilson(hits: int, of: int, z: float) -> float:
    """Return the upper end of Wilson's interval, or the lower one if `z` is negative."""
    spread = z * np.sqrt(_ratio(hits * (of - hits), of) + z * z / 4)
    return float(np.clip((hits + z * z / 2 + spread) / (of + z * z), 0, 1))
