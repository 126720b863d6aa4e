"""Another program's scores, kept like a model so that they can pre-score and be rolled back."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.records import Pair
from model.base import Context, Options, Scorer, Scores
from vietnamese.spelling import sentence_key, word_overlap

_FILE = "scores.json"


def key_of(first: str, second: str) -> str:
    """Name a pair whichever way round it is, without keeping its text."""
    return "".join(sorted(sentence_key(text)[:8].hex() for text in (first, second)))


class ImportedOptions(Options):
    imported_from: str


class ImportedScores(Scorer[ImportedOptions]):
    """Looks a pair's score up. Word overlap stands in for a pair that the file lacked."""

    options_type = ImportedOptions

    def __init__(self, options: ImportedOptions, context: Context) -> None:
        super().__init__(options, context)
        self.by_pair: dict[str, float] = {}

    def fit(self, pairs: Sequence[Pair]) -> None:
        """There is nothing to learn."""

    def score(self, pairs: Sequence[Pair]) -> Scores:
        texts = [(pair.sentence1, pair.sentence2) for pair in pairs]
        found = (self.by_pair.get(key_of(*both)) for both in texts)
        return np.array(
            [word_overlap(*t) if one is None else one for one, t in zip(found, texts, strict=True)]
        )

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.by_pair), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self.by_pair = json.loads((folder / _FILE).read_bytes())
