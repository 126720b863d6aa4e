"""Scorers that reduce a pair to one number, and learn only where its threshold lies."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.records import Pair
from model.base import Context, OptionsT, Scorer, Scores, labels_of
from model.scorers.memo import PairMemo


class ThresholdScorer(Scorer[OptionsT]):
    """Untrained, the score is the similarity itself; trained, a logistic curve over it."""

    def __init__(self, options: OptionsT, context: Context) -> None:
        super().__init__(options, context)
        self._similarities = PairMemo(self.similarities)
        self._curve: dict[str, float] | None = None

    @abstractmethod
    def similarities(self, pairs: Sequence[Pair]) -> Scores:
        """Return a number from 0 to 1 for each pair."""

    def prepare(self, pairs: Sequence[Pair]) -> None:
        self._similarities.keep(pairs)

    def fit(self, pairs: Sequence[Pair]) -> None:
        from sklearn.linear_model import LogisticRegression

        labels, self._curve = labels_of(pairs), None
        if len(set(labels)) == 2:
            # The slight penalty keeps the slope finite when a threshold separates the classes.
            fitted = LogisticRegression(C=100).fit(self._similarities(pairs)[:, None], labels)
            self._curve = {"slope": fitted.coef_.item(), "intercept": fitted.intercept_.item()}

    def score(self, pairs: Sequence[Pair]) -> Scores:
        similarities = self._similarities(pairs)
        if self._curve is None:
            return similarities
        logits = self._curve["slope"] * similarities + self._curve["intercept"]
        return np.asarray(1 / (1 + np.exp(-logits)))

    def save(self, folder: Path) -> None:
        (folder / "curve.json").write_text(json.dumps(self._curve), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self._curve = json.loads((folder / "curve.json").read_text(encoding="utf-8"))
