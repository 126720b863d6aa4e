"""The word lists of words.toml, ready for looking up."""

import tomllib
from pathlib import Path

from vietnamese.tokens import Phrase, Phrases, phrase_of

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def _alternatives(entry: str) -> list[Phrase]:
    return [phrase_of(text) for text in entry.split("|")]


_ANTONYMS = [
    (_alternatives(one), _alternatives(other))
    for one, other in (entry.split(" / ") for entry in _LISTS["antonyms"])
]
OPPOSITES: dict[Phrase, set[Phrase]] = {}
for _sides in _ANTONYMS:
    for _one, _other in (_sides, _sides[::-1]):
        for _phrase in _one:
            OPPOSITES.setdefault(_phrase, set()).update(_other)
OPPOSED = Phrases(OPPOSITES)

NOT_NEGATIONS = Phrases(map(phrase_of, _LISTS["not_negations"]))
DENIALS = Phrases(map(phrase_of, _LISTS["denials"]))
TITLES = Phrases(map(phrase_of, _LISTS["titles"]))
LIGHT_SYLLABLES = frozenset(_LISTS["light"].split())

# For each known name: every name of the same thing, and the usual names of others of its kind.
ALIASES: dict[Phrase, list[Phrase]] = {}
RIVALS: dict[Phrase, list[str]] = {}
for _entries in _LISTS["names"].values():
    for _entry in _entries:
        for _phrase in _alternatives(_entry):
            ALIASES[_phrase] = _alternatives(_entry)
            RIVALS[_phrase] = [other.partition("|")[0] for other in _entries if other != _entry]
