"""How related two Vietnamese words are: path similarity in WordNet, and sets of synonyms."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from model.base import Options
from model.features.views import word_form
from model.resources.folder import require

# Two words of one synonym set are two steps apart, through the set: Table IV of Dinh and Thanh.
SYNONYMS = 1 / 3
_HYPERNYM_POINTERS = {b"@", b"@i"}
_HIERARCHIES = {"n": "data.noun", "v": "data.verb"}


class LexiconOptions(Options):
    # How related two words of one synonym set are.
    synonyms: float = Field(default=SYNONYMS, ge=0, le=1)

    unrecorded = (("synonyms", 1.0),)


class Lexicon:
    """For each word, the concepts that it names (0 steps away) and all those above them."""

    def __init__(self, steps: Mapping[str, Mapping[str, int]]) -> None:
        self._steps = steps

    def relatedness(self, first: str, second: str, synonyms: float = SYNONYMS) -> float:
        """Return 1 / (1 + the shortest path), or 0 without a path. Words are in `word_form`."""
        if first == second:
            return 1.0
        one, other = self._steps.get(first), self._steps.get(second)
        if not one or not other:
            return 0.0
        paths = (one[concept] + other[concept] for concept in one.keys() & other.keys())
        return max((1 / (1 + steps) if steps else synonyms for steps in paths), default=0.0)


def load_lexicon(resources: Path | None) -> Lexicon:
    folders = require(resources, "wordnet", "wordnet-lemmas", "synonyms")
    return _read_lexicon(*folders)


@lru_cache(maxsize=1)
def _read_lexicon(wordnet: Path, lemmas: Path, synonyms: Path) -> Lexicon:
    hierarchies = {pos: (wordnet / name).read_bytes() for pos, name in _HIERARCHIES.items()}
    senses = defaultdict(set)
    for line in (lemmas / "wn-wikt-vie.tab").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            synset, _kind, lemma = line.split("\t")
            senses[word_form(lemma)].add(synset)
    steps: dict[str, dict[str, int]] = defaultdict(dict)
    for word, level in senses.items():
        climbed = 0
        while level:
            steps[word].update(dict.fromkeys(level, climbed))
            level = {up for s in level for up in _hypernyms(s, hierarchies)} - steps[word].keys()
            climbed += 1
    for path in sorted(synonyms.glob("*.csv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
            members = set(map(word_form, line.split(","))) - {""}
            for word in members if len(members) > 1 else ():
                steps[word][f"{path.stem}:{number}"] = 0
    return Lexicon(steps)


def _hypernyms(synset: str, hierarchies: Mapping[str, bytes]) -> list[str]:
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
