"""What a strategy knows about the candidates, and about the corpus so far."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

UNCAPPED = -1
# The funnel's say beside the pre-scorer's, before and after the entailment model has read a pair.
GLANCED_WEIGHT, READ_WEIGHT = 0.5, 0.8


@dataclass(frozen=True)
class Pool:
    """Candidates as parallel arrays. A score that nobody has computed is NaN."""

    wor: Floats
    # A column for each model, the pre-scorer first.
    scores: Floats
    # The funnel's probability, and whether the entailment model stands behind it.
    meaning: Floats
    read: Flags
    # The topic and the two sentences that count against the caps, or UNCAPPED.
    topic: Integers
    sentences: Integers
    # Strategies never see the test groups. The random draw sees only a uniform sample of the
    # candidates, and not those that were added to the pool for their scores.
    choosable: Flags
    drawable: Flags

    @cached_property
    def band(self) -> Integers:
        return (self.wor >= LOW_OVERLAP).astype(np.int64) + (self.wor > HIGH_OVERLAP)

    @cached_property
    def by_overlap(self) -> Floats:
        """A guess for mined news, where overlap under 0.3 is rarely a paraphrase."""
        return np.asarray(1 / (1 + np.exp(-10 * (self.wor - 0.5))))

    @cached_property
    def pre_score(self) -> Floats:
        return np.where(np.isnan(self.scores[:, 0]), self.by_overlap, self.scores[:, 0])

    @cached_property
    def probability(self) -> Floats:
        """The best estimate that each pair is a paraphrase."""
        weight = np.where(self.read, READ_WEIGHT, GLANCED_WEIGHT)
        return np.asarray(self.pre_score + weight * np.nan_to_num(self.meaning - self.pre_score))

    @cached_property
    def disagreement(self) -> Floats:
        opinions = np.column_stack([self.by_overlap, self.scores, self.meaning])
        return np.asarray(np.nanmax(opinions, axis=1) - np.nanmin(opinions, axis=1))


@dataclass(slots=True)
class Mix:
    """The corpus by overlap band (rows) and class (no, yes), and the shares that are wanted."""

    counts: Floats
    target: Floats

    def add(self, band: int, probability: float) -> None:
        """Count a pair by its label or, until it has one, by its probability."""
        self.counts[band] += (1 - probability, probability)

    def shortfall(self) -> Floats:
        """Pairs lacking in each cell, negative for a surplus, as the next pair is added."""
        return np.asarray(self.target * (self.counts.sum() + 1) - self.counts)
