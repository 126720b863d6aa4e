"""Where a model is right and wrong: by word overlap, by relation, and by its own confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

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


def by_relation(pairs: Sequence[Pair], scores: Scores) -> dict[str, dict[str, Any]]:
    """Measure accuracy for each relation that occurs. A bare yes or no has none."""
    labels, groups, found = labels_of(pairs), np.array(group_pairs(pairs)), {}
    for relation in RELATIONS:
        own = np.array([pair.relation == relation for pair in pairs])
        if own.any():
            accuracy = measure(labels[own], scores[own]).accuracy
            bounds = intervals(labels[own], scores[own], groups[own].tolist())["accuracy"]
            found[str(relation)] = {"n": int(own.sum()), "accuracy": accuracy, "interval": bounds}
    return found


def by_square(pairs: Sequence[Pair], scores: Scores) -> dict[str, Any] | None:
    """Measure the whole squares, if any: the share of pairs right, and that with all four right."""
    if not (squares := whole_squares(pairs)):
        return None
    right = is_right(labels_of(pairs), scores)[np.array(squares)]
    groups = np.array(group_pairs(pairs))[[square[0] for square in squares]].tolist()
    solved = right.all(axis=1).astype(float)
    bounds = intervals(np.ones(len(solved), int), solved, groups)["accuracy"]
    accuracy, all_four = float(right.mean()), float(solved.mean())
    return {"n": len(squares), "accuracy": accuracy, "all_four": all_four, "interval": bounds}


def calibration(labels: NDArray[np.int64], scores: Scores) -> dict[str, Any]:
    """Compare scores with labels by tenths. `error` is the mean gap between the two in a bin."""
    bin_of = _tenths(scores)
    bins = [
        {
            "n": int(inside.sum()),
            "mean_score": float(scores[inside].mean()),
            "paraphrase_share": float(labels[inside].mean()),
        }
        for inside in (bin_of == tenth for tenth in np.unique(bin_of))
    ]
    gap = sum(one["n"] * abs(one["mean_score"] - one["paraphrase_share"]) for one in bins)
    brier = float(np.mean((scores - labels) ** 2))
    return {"brier": brier, "error": gap / len(labels), "bins": bins}


def _tenths(values: ArrayLike) -> NDArray[np.intp]:
    return np.digitize(np.asarray(values), np.arange(1, BANDS) / BANDS)
