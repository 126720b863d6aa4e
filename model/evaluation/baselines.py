"""The baselines of a release, which are fitted on its train split and scored on its test split."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import ceil
from typing import Any

import numpy as np

from corpus.errors import UserError
from corpus.pairs.folds import group_pairs
from corpus.records import Pair
from corpus.reports.separation import best_threshold
from model.base import Context, Scores, labels_of, overlaps_of
from model.evaluation.metrics import intervals, measure
from model.scorers import make_scorer

# An SVM's time grows with the square of this.
MOST_TRAINING_PAIRS = 5000
Guess = Callable[[Sequence[Pair]], Scores]


def score_baselines(
    train: Sequence[Pair],
    tests: Mapping[str, Sequence[Pair]],
    *,
    models: Mapping[str, Mapping[str, object]],
    context: Context,
) -> dict[str, dict[str, dict[str, Any]]]:
    """Fit each baseline on `train`, and return its figures by test set and then by baseline."""
    sample = np.random.default_rng(0).permutation(len(train))
    # Each class is sampled by itself, so that even a very rare one stays.
    by_class = [sample[labels_of(train)[sample] == label] for label in (0, 1)]
    keep = min(1.0, MOST_TRAINING_PAIRS / len(train))
    train = [train[n] for some in by_class for n in some[: ceil(keep * len(some))]]
    labels = labels_of(train)
    threshold = best_threshold(overlaps_of(train), labels == 1)
    guesses: dict[str, Guess] = {
        "majority": lambda pairs: np.full(len(pairs), float(labels.mean() >= 0.5)),
        "overlap": lambda pairs: (overlaps_of(pairs) >= threshold).astype(float),
    }
    for name, options in models.items():
        with suppress(UserError):  # The comparison on the same card says why it is missing.
            scorer = make_scorer(name, options, context)
            scorer.fit(scorer.prepare_usable(train))
            guesses[name] = scorer.score
    return {
        test: {name: _figures(pairs, guess(pairs)) for name, guess in guesses.items()}
        for test, pairs in tests.items()
    }


def _figures(pairs: Sequence[Pair], guesses: Scores) -> dict[str, Any]:
    labels = labels_of(pairs)
    found, ranges = measure(labels, guesses), intervals(labels, guesses, group_pairs(pairs))
    return {
        "accuracy": found.accuracy,
        "f1": found.f1,
        "accuracy_interval": ranges["accuracy"],
        "f1_interval": ranges["f1"],
    }
