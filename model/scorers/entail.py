"""Entailment in both directions, with no training."""

from collections.abc import Sequence
from pathlib import Path

from corpus.records import Pair
from model.base import Options, Scorer, Scores
from model.entailment.judging import DEFAULT_MODEL, judge_pairs, mutual_entailment


class EntailOptions(Options):
    entailment_model: str = DEFAULT_MODEL


class Entail(Scorer[EntailOptions]):
    options_type = EntailOptions

    def fit(self, pairs: Sequence[Pair]) -> None:
        """There is nothing to learn."""

    def score(self, pairs: Sequence[Pair]) -> Scores:
        model, progress = self.options.entailment_model, self.context.progress
        return mutual_entailment(judge_pairs(pairs, model=model, progress=progress))

    def save(self, folder: Path) -> None:
        """There is nothing to keep but the options."""

    def load(self, folder: Path) -> None:
        """There is nothing to read."""
