"""A ranker that learns from what the reader has said so far. It never sees a person's label."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from model.entailment.clues import Column
from model.entailment.weighing import Chances
from model.funnel.examining import Glance

# How firmly the fixed weights hold against the verdicts: for a measure, and for a topic.
_MEASURE_PENALTY, _TOPIC_PENALTY = 25.0, 2.0


class Ranker:
    """Corrects the fixed estimate by a logistic regression on the measures and the topic.

    The topic matters because some, such as weather forecasts, are full of look-alikes.
    """

    def __init__(self) -> None:
        self._taught: list[tuple[Glance, int, float]] = []
        self._weights: Column | None = None
        self._by_topic: dict[int, float] = {}

    def teach(self, glance: Glance, topic: int, meaning: float) -> None:
        self._taught.append((glance, topic, meaning))

    def refit(self) -> None:
        if not self._taught:
            return
        glances, topics, verdicts = zip(*self._taught, strict=True)
        measures = np.array([glance.measures for glance in glances])
        self._centre, self._scale = measures.mean(axis=0), measures.std(axis=0) + 0.05
        scaled, width = self._scaled(glances), measures.shape[1] + 1
        fixed = np.concatenate([glance.chances.log_odds for glance in glances])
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

    def chances(self, glances: Sequence[Glance], topics: Sequence[int]) -> Chances:
        odds = np.concatenate([glance.chances.log_odds for glance in glances])
        if self._weights is not None:
            odds += self._scaled(glances) @ self._weights
            odds += [self._by_topic.get(topic, 0.0) for topic in topics]
        return Chances(odds, np.concatenate([glance.chances.negatives for glance in glances]))

    def _scaled(self, glances: Sequence[Glance]) -> Column:
        measures = np.array([glance.measures for glance in glances])
        return np.column_stack([(measures - self._centre) / self._scale, np.ones(len(glances))])
