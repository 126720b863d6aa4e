"""A ranker that learns from what the reader has said so far. It never sees a person's label."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from model.entailment.features import Column
from model.entailment.weighing import Probabilities
from model.search.examining import VectorScore

# How firmly the fixed weights hold against the verdicts: for a measure, and for a topic.
_MEASURE_PENALTY, _TOPIC_PENALTY = 25.0, 2.0


class Ranker:
    """Corrects the fixed estimate by a logistic regression on the measures and the topic.

    The topic matters because some, such as weather forecasts, are full of look-alikes.
    """

    def __init__(self) -> None:
        self._taught: list[tuple[VectorScore, int, float]] = []
        self._weights: Column | None = None
        self._by_topic: dict[int, float] = {}

    def teach(self, score: VectorScore, topic: int, meaning: float) -> None:
        self._taught.append((score, topic, meaning))

    def refit(self) -> None:
        if not self._taught:
            return
        scores, topics, verdicts = zip(*self._taught, strict=True)
        measures = np.array([score.measures for score in scores])
        self._centre, self._scale = measures.mean(axis=0), measures.std(axis=0) + 0.05
        scaled, width = self._scaled(scores), measures.shape[1] + 1
        fixed = np.concatenate([score.probabilities.log_odds for score in scores])
        known, topic_of = np.unique(topics, return_inverse=True)
        penalty = np.repeat([_MEASURE_PENALTY, _TOPIC_PENALTY], [width, len(known)])
        targets = np.array(verdicts)

        def loss(weights: Column) -> tuple[float, Column]:
            odds = fixed + scaled @ weights[:width] + weights[width:][topic_of]
            misses = expit(odds) - targets
            slope = np.concatenate([misses @ scaled, np.bincount(topic_of, misses)])
            fit = (np.logaddexp(0, odds) - targets * odds).sum()
            return fit + penalty @ weights**2 / 2, slope + penalty * weights

        best = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
        self._weights = best[:width]
        self._by_topic = dict(zip(known.tolist(), best[width:].tolist(), strict=True))

    def probabilities(self, scores: Sequence[VectorScore], topics: Sequence[int]) -> Probabilities:
        fixed = Probabilities.joined([score.probabilities for score in scores])
        if self._weights is None:
            return fixed
        odds = fixed.log_odds + self._scaled(scores) @ self._weights
        odds += [self._by_topic.get(topic, 0.0) for topic in topics]
        return Probabilities(odds, fixed.negatives)

    def _scaled(self, scores: Sequence[VectorScore]) -> Column:
        measures = np.array([score.measures for score in scores])
        return np.column_stack([(measures - self._centre) / self._scale, np.ones(len(scores))])
