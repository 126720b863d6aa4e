"""Where a model is right and wrong: by word overlap, by relation, and by its own confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.pairs.folds import group_pairs
from corpus.pairs.squares import whole_squares
from corpus.records import Pair
from corpus.relations import RELATIONS
from model.base import Scores, labels_of
from model.evaluation.metrics import confusion, intervals, is_right, measure

BANDS = 10


@dataclass(frozen=True)
class Band:
    """The pairs with an overlap from `low` up to `high`. A class that is absent has no F1."""

    low: float
    high: float
    paraphrases: int
    others: int
    paraphrase_f1: float | None
    other_f1: float | None


@dataclass(frozen=True)
class RelationAccuracy:
    """How often a model gives the right yes or no to the pairs that have one relation."""

    n: int
    accuracy: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class SquareAccuracy:
    """Of `n` whole squares: the share of their pairs that is right, and that with all four."""

    n: int
    accuracy: float
    all_four: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Bin:
    """The pairs whose scores lie in one tenth."""

    n: int
    mean_score: float
    paraphrase_share: float


@dataclass(frozen=True)
class Calibration:
    """How well scores match the labels. `error` is the mean gap between the two in a bin."""

    brier: float
    error: float
    bins: list[Bin]


def by_overlap(labels: ArrayLike, scores: ArrayLike, overlaps: ArrayLike) -> list[Band]:
    labels, scores, band_of = np.asarray(labels), np.asarray(scores), _tenths(overlaps)
    bands = []
    for band in range(BANDS):
        tn, fp, fn, tp = confusion(labels[band_of == band], scores[band_of == band]).tolist()
        bands.append(
            Band(
                low=band / BANDS,
                high=(band + 1) / BANDS,
                paraphrases=tp + fn,
                others=tn + fp,
                paraphrase_f1=2 * tp / (2 * tp + fp + fn) if tp + fn else None,
                other_f1=2 * tn / (2 * tn + fp + fn) if tn + fp else None,
            )
        )
    return bands


def by_relation(pairs: Sequence[Pair], scores: Scores) -> dict[str, RelationAccuracy]:
    """Measure accuracy for each relation that occurs. A bare yes or no has none."""
    labels, groups, found = labels_of(pairs), np.array(group_pairs(pairs)), {}
    for relation in RELATIONS:
        own = np.array([pair.relation == relation for pair in pairs])
        if own.any():
            accuracy = measure(labels[own], scores[own]).accuracy
            bounds = intervals(labels[own], scores[own], groups[own].tolist())["accuracy"]
            found[str(relation)] = RelationAccuracy(int(own.sum()), accuracy, bounds)
    return found


def by_square(pairs: Sequence[Pair], scores: Scores) -> SquareAccuracy | None:
    """Measure accuracy on the whole squares among the pairs, if there are any."""
    if not (squares := whole_squares(pairs)):
        return None
    right = is_right(labels_of(pairs), scores)[np.array(squares)]
    groups = np.array(group_pairs(pairs))[[square[0] for square in squares]].tolist()
    solved = right.all(axis=1).astype(float)
    bounds = intervals(np.ones(len(solved), int), solved, groups)["accuracy"]
    return SquareAccuracy(len(squares), float(right.mean()), float(solved.mean()), bounds)


def calibration(labels: ArrayLike, scores: ArrayLike) -> Calibration:
    labels, scores, bin_of = np.asarray(labels), np.asarray(scores), _tenths(scores)
    bins = [
        Bin(int(inside.sum()), float(scores[inside].mean()), float(labels[inside].mean()))
        for inside in (bin_of == tenth for tenth in np.unique(bin_of))
    ]
    gap = sum(bin_.n * abs(bin_.mean_score - bin_.paraphrase_share) for bin_ in bins)
    return Calibration(float(np.mean((scores - labels) ** 2)), gap / len(labels), bins)


def _tenths(values: ArrayLike) -> NDArray[np.intp]:
    return np.digitize(np.asarray(values), np.arange(1, BANDS) / BANDS)
