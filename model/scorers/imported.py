"""Another program's scores, kept like a model so that they can pre-score and be rolled back."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.records import Pair
from model.base import Context, Options, Scorer, Scores, overlaps_of
from vietnamese.spelling import sentence_key

_FILE = "scores.json"


def key_of(first: str, second: str) -> str:
    """Return a key for a pair, the same either way round, that does not hold its text."""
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
        keys = (key_of(pair.sentence1, pair.sentence2) for pair in pairs)
        return np.array(list(map(self.by_pair.get, keys, overlaps_of(pairs))))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.by_pair), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self.by_pair = json.loads((folder / _FILE).read_bytes())
