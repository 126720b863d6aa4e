"""What a strategy knows about the candidates, and about the corpus so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.records import Pair
from model.features.evidence import guess_by_overlap
from model.selection.shortcut_learner import ShortcutLearner

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# The share of paraphrases among mined pairs of low, middle and high overlap, near-copies apart.
PARAPHRASES_BY_BAND = np.array([0.02, 0.15, 0.2])
# The search's weight beside a model's, before and after the entailment model has read a pair.
UNREAD_WEIGHT, READ_WEIGHT = 0.5, 0.8
# The weight of the SVM and the Siamese model beside the shallow learner.
BASELINE_WEIGHT = 0.25


class MinedPair(NamedTuple):
    topic: int | None
    sentence1: str
    sentence2: str


@dataclass(frozen=True)
class Pool:
    """Candidates as parallel arrays. A score that nobody has computed is NaN."""

    wor: Floats
    # The shorter sentence's length over the longer one's.
    lengths: Floats
    # A column for each model, the pre-scorer first.
    scores: Floats
    # The search's probability, and what the entailment model has read and found to contradict.
    meaning: Floats
    read: Flags
    contradicts: Flags
    split: NDArray[np.str_]
    # What counts against the caps. None for an imported pair, which somebody has chosen already.
    mined: Sequence[MinedPair | None]
    # What a strategy may take, and the uniform sample that the random share is drawn from.
    choosable: Flags
    drawable: Flags
    # The search's cosines, and the mean score of the two papers' models.
    cosine: Floats
    baseline: Floats
    # Whether the pre-scorer has weighed the search's readings itself.
    scores_include_search: bool = False

    @classmethod
    def unsearched(cls, wor: Floats, lengths: Floats) -> Self:
        """Make a pool of imported training pairs that no model has looked at."""
        unknown, no = np.full(len(wor), np.nan), np.zeros(len(wor), bool)
        return cls(
            wor,
            lengths,
            scores=unknown[:, None],
            meaning=unknown,
            read=no,
            contradicts=no,
            split=np.full(len(wor), "train"),
            mined=[None] * len(wor),
            choosable=~no,
            drawable=~no,
            cosine=unknown,
            baseline=unknown,
        )

    def only(self, choosable: Flags) -> Self:
        """Narrow down the pairs that a strategy may take."""
        return replace(self, choosable=self.choosable & choosable)

    def held_out(self, split: str) -> Self:
        """Return the pairs of dev or test, without anything that was learnt from labels."""
        unknown = np.full(len(self.wor), np.nan)
        return replace(
            self, scores=unknown[:, None], baseline=unknown, choosable=self.split == split
        )

    @cached_property
    def band(self) -> Integers:
        return (self.wor >= LOW_OVERLAP).astype(np.int64) + (self.wor > HIGH_OVERLAP)

    @cached_property
    def is_scored(self) -> Flags:
        return np.asarray(~np.isnan(self.scores[:, 0]))

    @cached_property
    def is_guessed(self) -> Flags:
        """The pairs of which only the word overlap is known."""
        return np.asarray(~self.is_scored & np.isnan(self.meaning))

    @cached_property
    def probability(self) -> Floats:
        """The best estimate that each pair is a paraphrase.

        A guess is the same all over a band, or the best guesses would all lie at its edge.
        """
        score = self.scores[:, 0]
        weight = np.where(self.read, READ_WEIGHT * (not self.scores_include_search), UNREAD_WEIGHT)
        blended = score + weight * np.nan_to_num(self.meaning - score)
        known = np.where(self.is_scored, blended, self.meaning)
        return np.where(self.is_guessed, PARAPHRASES_BY_BAND[self.band], known)

    @cached_property
    def searched_probability(self) -> Floats:
        """The estimate of the search alone, without any model that has learnt from labels."""
        return np.where(np.isnan(self.meaning), PARAPHRASES_BY_BAND[self.band], self.meaning)

    @cached_property
    def pre_score(self) -> Floats:
        """The pre-scorer's opinion, or else the search's, or else that of word overlap."""
        untrained = np.where(np.isnan(self.meaning), guess_by_overlap(self.wor), self.meaning)
        return np.where(self.is_scored, self.scores[:, 0], untrained)

    @cached_property
    def disagreement(self) -> Floats:
        opinions = np.column_stack([guess_by_overlap(self.wor), self.scores, self.meaning])
        return np.asarray(np.nanmax(opinions, axis=1) - np.nanmin(opinions, axis=1))


@dataclass(slots=True)
class Mix:
    """The corpus by overlap band (rows) and class (no, yes), and the shares that are wanted."""

    counts: Floats
    target: Floats
    learner: ShortcutLearner | None = None

    @classmethod
    def even(cls, learner: ShortcutLearner | None = None) -> Self:
        """Make an empty mix that aims at equally many pairs in each cell."""
        return cls(np.zeros((3, 2)), np.full((3, 2), 1 / 6), learner)

    def shortcut_scores(self, pool: Pool) -> Floats:
        """Return how much each pair looks like a paraphrase to shortcuts, from -0.5 to 0.5."""
        if self.learner is None:
            return np.zeros_like(pool.wor)
        shallow = self.learner.predict()
        shallow += pool.read * BASELINE_WEIGHT * np.nan_to_num(pool.baseline - shallow)
        return shallow - 0.5

    def add(self, band: int, probability: float) -> None:
        """Count a pair by its label or, until it has one, by its probability."""
        self.counts[band] += (1 - probability, probability)

    def teach_learner(self, pool: Pool, position: int) -> None:
        """Show the shallow learner a mined pair outside test, with the search's verdict."""
        pair = pool.mined[position]
        if self.learner and pair and pool.split[position] != "test":
            chance = pool.searched_probability[position]
            self.learner.learn(Pair(pair.sentence1, pair.sentence2), pool.cosine[position], chance)

    def shortfall(self) -> Floats:
        """Return how many pairs each cell would lack of its target, were one pair added."""
        return np.asarray(self.target * (self.counts.sum() + 1) - self.counts)

    def imbalance(self) -> Floats:
        """Return how many pairs each cell lacks beside the other class of its own band."""
        within = self.target / np.maximum(self.target.sum(axis=1, keepdims=True), 1e-9)
        return np.asarray(within * self.counts.sum(axis=1, keepdims=True) - self.counts)
