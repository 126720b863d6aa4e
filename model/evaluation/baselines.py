"""The baselines of a release. They take seconds, and need no download and no tagger."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from corpus.records import Pair
from corpus.reports.shortcuts import best_threshold
from corpus.text.tagging import Tagged
from model.base import Scores, labels_of, sentences_of
from model.evaluation.metrics import intervals, measure
from model.features.lexical import tagged_features
from vietnamese.spelling import word_overlap

# An SVM's time grows with the square of this.
MOST_TRAINING_PAIRS = 5000
Guess = Callable[[Sequence[Pair]], Scores]


def score_baselines(
    train: Sequence[Pair], tests: Mapping[str, Sequence[Pair]]
) -> dict[str, dict[str, dict[str, Any]]]:
    """Fit each baseline on `train`, and return its figures by test set and then by baseline."""
    sample = np.random.default_rng(0).permutation(len(train))
    # Each class is sampled by itself, so that even a very rare one stays.
    labels = labels_of(train)
    by_class = [sample[labels[sample] == label] for label in (0, 1)]
    keep = min(1.0, MOST_TRAINING_PAIRS / len(train))
    guesses = _fitted([train[n] for some in by_class for n in some[: ceil(keep * len(some))]])
    return {
        test: {name: _figures(pairs, guess(pairs)) for name, guess in guesses.items()}
        for test, pairs in tests.items()
    }


def _fitted(train: Sequence[Pair]) -> dict[str, Guess]:
    labels, features = labels_of(train), _string_measures(train)
    threshold = best_threshold(_overlaps(train), labels == 1)

    def classifier(kind: Any) -> Guess:
        fitted = make_pipeline(StandardScaler(), kind).fit(features, labels)
        return lambda pairs: fitted.predict(_string_measures(pairs))

    return {
        "majority": lambda pairs: np.full(len(pairs), float(labels.mean() >= 0.5)),
        "overlap": lambda pairs: (_overlaps(pairs) >= threshold).astype(float),
        "maxent": classifier(LogisticRegression(max_iter=2000)),
        "svm": classifier(SVC()),
    }


def _overlaps(pairs: Sequence[Pair]) -> Scores:
    return np.array([word_overlap(pair.sentence1, pair.sentence2) for pair in pairs])


def _string_measures(pairs: Sequence[Pair]) -> Scores:
    words = [tuple(sentence.split()) for sentence in sentences_of(pairs)]
    return tagged_features([Tagged(one, ("X",) * len(one)) for one in words], views=["syllables"])


def _figures(pairs: Sequence[Pair], guesses: Scores) -> dict[str, Any]:
    labels = labels_of(pairs)
    found = measure(labels, guesses)
    ranges = intervals(labels, guesses, [int(pair.group or 0) for pair in pairs])
    return {
        "accuracy": found.accuracy,
        "f1": found.f1,
        "accuracy_interval": ranges["accuracy"],
        "f1_interval": ranges["f1"],
    }
