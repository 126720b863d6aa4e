"""Entailment in both directions, with no training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.records import Pair
from corpus.relations import Relation
from model.base import Context, Options, Scorer, Scores
from model.entailment.judging import DEFAULT_MODEL
from model.entailment.reader import EntailmentReader, Verdict
from model.entailment.weighing import WEIGHTS_FILE, Weights


class EntailOptions(Options):
    entailment_model: str = DEFAULT_MODEL


class Entail(Scorer[EntailOptions]):
    options_type = EntailOptions

    def __init__(self, options: EntailOptions, context: Context) -> None:
        super().__init__(options, context)
        self._weights = Weights()

    def fit(self, pairs: Sequence[Pair]) -> None:
        """There is nothing to learn."""

    def score(self, pairs: Sequence[Pair]) -> Scores:
        return np.array([verdict.meaning for verdict in self._read(pairs)])

    def relations(self, pairs: Sequence[Pair]) -> list[Relation]:
        return [verdict.relation for verdict in self._read(pairs)]

    def save(self, folder: Path) -> None:
        """Keep the weights, so that a later version's do not change this model's scores."""
        (folder / WEIGHTS_FILE.name).write_text(self._weights.text, encoding="utf-8")

    def load(self, folder: Path) -> None:
        if (stored := folder / WEIGHTS_FILE.name).is_file():
            self._weights = Weights(stored)

    def _read(self, pairs: Sequence[Pair]) -> list[Verdict]:
        reader = EntailmentReader(self.options.entailment_model, self._weights)
        return reader.read(pairs, progress=self.context.progress)
