"""Features of the words, names and numbers that only one of two sentences has. Loads no model.

Every measure is of the two gists, the longer one first, so none depends on the pair's order.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpus.compute.isolation import working_on
from vietnamese.conflicts import find_conflicts
from vietnamese.gist import LIGHT_SYLLABLES, gist_of
from vietnamese.spelling import syllables

Column = NDArray[np.float64]
Features = dict[str, Column]
Indices = NDArray[np.int64]

_LIGHT_WEIGHT = 0.4
_CAPITALISED = re.compile(r"(?<=\W)[A-ZĐÁÂĂÍÔÚÝ]\w*")


def longer_first(sentence1: str, sentence2: str) -> tuple[str, str]:
    """Order two sentences by the length of their gists."""
    shorter, longer = sorted((sentence1, sentence2), key=lambda s: (len(_gist(s)), s))
    return longer, shorter


def _gist(sentence: str) -> str:
    with working_on(sentence):
        return gist_of(sentence).text


class SyllableSets:
    """The syllables of many sentences, kept so that a million pairs of them compare in seconds."""

    def __init__(self, sentences: Iterable[str]) -> None:
        columns: dict[str, int] = {}
        kinds: tuple[list[list[int]], ...] = ([], [], [], [])
        lengths = []
        for sentence in sentences:
            gist = _gist(sentence)
            words, names = syllables(gist), syllables(" ".join(_CAPITALISED.findall(gist)))
            numbers = [word for word in words if word[0].isdecimal()]
            whole = [*syllables(sentence), *words]
            for rows, some in zip(kinds, (words, whole, names, numbers), strict=True):
                rows.append(sorted({columns.setdefault(word, len(columns)) for word in some}))
            lengths.append(len(gist))
        self.lengths = np.maximum(np.array(lengths, dtype=float), 1)
        self._weights = np.array([_weight(word) for word in columns])
        self._gist, self._whole, self._names, self._numbers = (
            _incidence(rows, len(columns)) for rows in kinds
        )

    def compare(self, longer: Indices, shorter: Indices) -> Features:
        """Measure the pairs of sentences at these positions."""
        found = {
            "length_ratio": np.log(self.lengths[shorter] / self.lengths[longer]),
            "length": np.log(self.lengths[longer]),
        }
        for side, mine, theirs in (("longer", longer, shorter), ("shorter", shorter, longer)):
            other = self._whole[theirs]
            own, names, numbers = (rows[mine] for rows in (self._gist, self._names, self._numbers))
            unmatched = (own - own * other) @ self._weights
            found[f"{side}_covered"] = 1 - unmatched / np.maximum(own @ self._weights, 1)
            found[f"{side}_own_words"] = np.log1p(unmatched)
            found[f"{side}_own_names"] = np.log1p((names - names * other).sum(axis=1, dtype=float))
            found[f"{side}_own_numbers"] = np.log1p(
                (numbers - numbers * other).sum(axis=1, dtype=float)
            )
        for kind in ("own_names", "own_numbers"):
            found[f"both_{kind}"] = np.sign(found[f"longer_{kind}"] * found[f"shorter_{kind}"])
        return found


def word_features(ordered: Sequence[tuple[str, str]]) -> Features:
    """Measure pairs of (longer, shorter) by their words and by the conflict rules."""
    positions = np.arange(0, 2 * len(ordered), 2)
    found = SyllableSets(text for pair in ordered for text in pair).compare(
        positions, positions + 1
    )
    rows = [_rule_features(longer, shorter) for longer, shorter in ordered]
    return found | {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}


def _rule_features(longer: str, shorter: str) -> dict[str, float]:
    with working_on(f"{longer} | {shorter}"):
        conflicts = find_conflicts(longer, shorter)
    numbers = [conflict for conflict in conflicts if conflict.kind == "number"]
    return {
        "longer_own_stretch": np.log1p(_unshared_run(longer, shorter)),
        "shorter_own_stretch": np.log1p(_unshared_run(shorter, longer)),
        "clash": any(conflict.is_clash for conflict in conflicts),
        "clash_in_place": any(conflict.in_place for conflict in conflicts),
        "words_clash": any(c.in_place and c.kind not in ("number", "name") for c in conflicts),
        # A gist gains a full stop where the sentence has none.
        "set_aside": np.log1p(
            max(0, *(len(text) - len(gist_of(text).text) for text in (longer, shorter)))
        ),
        "longer_own_quantity": any(not conflict.second for conflict in numbers),
        "shorter_own_quantity": any(not conflict.first for conflict in numbers),
    }


def _unshared_run(sentence: str, other: str) -> float:
    """Measure the longest run of words that the other sentence lacks, such as an added fact."""
    theirs, heaviest, current = set(syllables(other)), 0.0, 0.0
    for word in syllables(gist_of(sentence).text):
        current = max(0.0, current + _weight(word) * (-1 if word in theirs else 1))
        heaviest = max(heaviest, current)
    return heaviest


def _weight(word: str) -> float:
    return _LIGHT_WEIGHT if word in LIGHT_SYLLABLES else 1.0


def _incidence(rows: list[list[int]], width: int) -> sparse.csr_array:
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    ends = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array(
        (np.ones(len(columns), np.int8), columns, ends), shape=(len(rows), width)
    )
