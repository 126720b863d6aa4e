"""The word lists under words/, in the forms that the rules look them up in."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vietnamese.spelling import fold
from vietnamese.tokens import Phrases, phrase_of

WORDS_FOLDER = Path(__file__).with_name("words")


class WordLists:
    """One file of lists. A list is a string whose entries are separated by commas."""

    def __init__(self, name: str) -> None:
        text = (WORDS_FOLDER / f"{name}.toml").read_text(encoding="utf-8")
        self.tables: dict[str, Any] = tomllib.loads(text)

    def written(self, name: str) -> list[str]:
        return entries(self.tables[name])

    def words(self, name: str) -> frozenset[str]:
        return frozenset(map(fold, self.written(name)))

    def phrases(self, *names: str) -> Phrases:
        return Phrases(phrase_of(entry) for name in names for entry in self.written(name))

    def pattern(self, name: str) -> str:
        return any_of(self.written(name))


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


def any_of(texts: Iterable[str]) -> str:
    """Return a regular expression for the longest of these texts that fits."""
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=lambda text: (-len(text), text))))})"
