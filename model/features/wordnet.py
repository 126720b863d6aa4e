"""How related two Vietnamese words are: path similarity in WordNet, and sets of synonyms."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from model.base import Options
from model.features.views import word_form
from model.resources.folder import require

# Two words of one synonym set are two steps apart, through the set: Table IV of Dinh and Thanh.
SYNONYMS = 1 / 3
# How many sentences' words `relatedness_among` should get at once. Even, so that pairs stay whole.
SENTENCES_AT_ONCE = 4000
_HYPERNYM_POINTERS = {b"@", b"@i"}
_HIERARCHIES = {"n": "data.noun", "v": "data.verb"}
# A table with a row for each of some words, and a column for each of some others.
Relatedness = Callable[[Sequence[str], Sequence[str]], NDArray[np.float32]]
LexiconKind = Literal["none", "wordnet", "full"]
# The resources of each.
LEXICONS: dict[LexiconKind, tuple[str, ...]] = {
    "none": (),
    "wordnet": ("wordnet", "wordnet-lemmas"),
    "full": ("wordnet", "wordnet-lemmas", "synonyms"),
}


class LexiconOptions(Options):
    # How related two words of one synonym set are.
    synonyms: float = Field(default=SYNONYMS, ge=0, le=1)


class Lexicon:
    """For each word, the concepts that it names (0 steps away) and all those above them."""

    def __init__(self, steps: Mapping[str, Mapping[str, int]]) -> None:
        self._steps = steps

    def relatedness_among(self, words: Iterable[str], synonyms: float = SYNONYMS) -> Relatedness:
        """Return a function that gives the relatedness of any of these words, in `word_form`.

        It is 1 for the same word, else 1 / (1 + the shortest path), or 0 without a path. Time and
        memory grow with the square of the vocabulary, so keep to `SENTENCES_AT_ONCE`.
        """
        # Row 0 stands for every word that the lexicon lacks.
        rows = {word: row for row, word in enumerate(self._steps.keys() & words, 1)}
        members = defaultdict(list)
        for word, row in rows.items():
            for concept, steps in self._steps[word].items():
                members[concept].append((row, steps))
        table = np.zeros((len(rows) + 1, len(rows) + 1), np.float32)
        for under in (found for found in members.values() if len(found) > 1):
            at, climbed = np.array(under).T
            paths, cells = climbed[:, None] + climbed, (at[:, None], at)
            table[cells] = np.maximum(table[cells], np.where(paths, 1 / (1 + paths), synonyms))

        def relatedness(first: Sequence[str], second: Sequence[str]) -> NDArray[np.float32]:
            down, across = ([rows.get(word, 0) for word in side] for side in (first, second))
            found = table[np.array(down, np.intp)[:, None], np.array(across, np.intp)]
            found[np.array(first, object)[:, None] == np.array(second, object)] = 1
            return found

        return relatedness


def load_lexicon(resources: Path | None, kind: LexiconKind = "full") -> Lexicon:
    folders = require(resources, *LEXICONS[kind])
    return _read_lexicon(*folders) if folders else Lexicon({})


@lru_cache(maxsize=1)
def _read_lexicon(wordnet: Path, lemmas: Path, synonyms: Path | None = None) -> Lexicon:
    hierarchies = {pos: (wordnet / name).read_bytes() for pos, name in _HIERARCHIES.items()}
    hypernyms, senses = cache(partial(_hypernyms, hierarchies)), defaultdict(set)
    for line in (lemmas / "wn-wikt-vie.tab").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            synset, _kind, lemma = line.split("\t")
            senses[word_form(lemma)].add(synset)
    steps: dict[str, dict[str, int]] = defaultdict(dict)
    for word, level in senses.items():
        climbed = 0
        while level:
            steps[word].update(dict.fromkeys(level, climbed))
            level = {up for synset in level for up in hypernyms(synset)} - steps[word].keys()
            climbed += 1
    for path in sorted(synonyms.glob("*.csv")) if synonyms else ():
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
            members = set(map(word_form, line.split(","))) - {""}
            for word in members if len(members) > 1 else ():
                steps[word][f"{path.stem}:{number}"] = 0
    return Lexicon(steps)


def _hypernyms(hierarchies: Mapping[str, bytes], synset: str) -> list[str]:
    """Return the synsets just above. Each is named by its line's byte offset in WordNet's file."""
    offset, pos = synset.split("-")
    if pos not in hierarchies:
        return []
    data, start = hierarchies[pos], int(offset)
    fields = data[start : data.index(b"|", start)].split()
    return [
        f"{fields[index + 1].decode()}-{pos}"
        for index, field in enumerate(fields)
        if field in _HYPERNYM_POINTERS
    ]
