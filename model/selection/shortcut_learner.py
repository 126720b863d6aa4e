"""The audit's shallow learner, fitted on the corpus as it is expected to stand.

Pairs on which it confidently disagrees with the search take its shortcut away.
"""

from collections.abc import Sequence

import numpy as np
import scipy  # which loads a part only when it is used

from corpus.records import Pair
from corpus.reports.shortcuts import FEWEST_OF_A_CLASS, fit_shallow
from corpus.text.measures import Floats
from corpus.text.surface import surface_features


class ShortcutLearner:
    """Predicts labels from surface features, for the pairs of a pool that the search has read."""

    def __init__(
        self, size: int, positions: Sequence[int], read: Sequence[Pair], cosines: Floats
    ) -> None:
        self._size, self._positions = size, list(positions)
        surface = _with_constant(surface_features(read))
        # A pair that the search has not looked at gets the cosine that its wording suggests.
        self._to_cosine = np.linalg.lstsq(surface, cosines, rcond=1e-6)[0]
        self._candidates = np.column_stack([surface, cosines])
        self._unmeasured: list[tuple[Pair, float]] = []
        self._examples = np.empty((0, self._candidates.shape[1]))
        self._probabilities: list[float] = []

    def learn(self, pair: Pair, cosine: float, probability: float) -> None:
        """Add a training pair, with its label or, until it has one, its probability."""
        self._unmeasured.append((pair, cosine))
        self._probabilities.append(probability)

    def predict(self) -> Floats:
        """Return its probability for each pair of the pool, or one half where it has none."""
        found, probabilities = np.full(self._size, 0.5), np.array(self._probabilities)
        if min(probabilities.sum(), (1 - probabilities).sum()) >= FEWEST_OF_A_CLASS:
            self._measure()
            yes = np.repeat([True, False], len(probabilities))
            weights = np.concatenate([probabilities, 1 - probabilities])
            counts = weights > 0
            inputs = np.vstack([self._examples, self._examples])
            learner = fit_shallow(inputs[counts], yes[counts], weights[counts])
            found[self._positions] = scipy.special.expit(
                learner.decision_function(self._candidates)
            )
        return found

    def _measure(self) -> None:
        if self._unmeasured:
            pairs, known = zip(*self._unmeasured, strict=True)
            surface, cosines = _with_constant(surface_features(pairs)), np.array(known)
            cosines = np.where(np.isnan(cosines), surface @ self._to_cosine, cosines)
            self._examples = np.vstack([self._examples, np.column_stack([surface, cosines])])
            self._unmeasured = []


def _with_constant(features: Floats) -> Floats:
    return np.column_stack([features, np.ones(len(features))])
