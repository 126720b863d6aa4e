"""A sentence as syllables, numbers and marks that remember their place, and phrases among them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vietnamese.spelling import display_text, fold

Phrase = tuple[str, ...]

# A code that starts with a letter (U23, A320) is one token; 30km and 19h30 fall apart.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*(?<!h\d)(?<!h\d\d)|\S")


class Span(NamedTuple):
    """Tokens from `start` up to, not including, `end`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Tokens:
    """A sentence with its tokens: as `written`, folded into `words`, and where each starts."""

    text: str
    written: Phrase
    words: Phrase
    offsets: tuple[int, ...]

    def at(self, index: int) -> str:
        """Return the folded token at an index, or an empty string beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def phrase(self, span: Span) -> Phrase:
        return self.words[span.start : span.end]

    def characters(self, span: Span) -> slice:
        last = span.end - 1
        return slice(self.offsets[span.start], self.offsets[last] + len(self.written[last]))

    def quote(self, span: Span) -> str:
        return self.text[self.characters(span)]

    def find(self, phrase: Phrase) -> list[Span]:
        size = len(phrase)
        return [
            Span(index, index + size)
            for index, word in enumerate(self.words)
            if word == phrase[0] and self.words[index : index + size] == phrase
        ]


def tokenize(sentence: str) -> Tokens:
    text = display_text(sentence)
    found = list(_TOKEN.finditer(text))
    written = tuple(match[0] for match in found)
    return Tokens(text, written, tuple(map(fold, written)), tuple(m.start() for m in found))


def phrase_of(text: str) -> Phrase:
    return tokenize(text).words


class Phrases:
    """A list of phrases to look for in a sentence."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._by_first_word: dict[str, list[Phrase]] = {}
        for phrase in sorted(set(phrases), key=len, reverse=True):
            self._by_first_word.setdefault(phrase[0], []).append(phrase)

    def at(self, tokens: Tokens, index: int) -> Phrase:
        """Return the longest phrase that starts at a token, or the empty one."""
        for phrase in self._by_first_word.get(tokens.at(index), ()):
            if tokens.words[index : index + len(phrase)] == phrase:
                return phrase
        return ()

    def within(self, tokens: Tokens) -> Iterator[tuple[Phrase, Span]]:
        """Yield the phrases that a sentence has, from left to right and without overlaps."""
        end = 0
        for index, word in enumerate(tokens.words):
            if index >= end and word in self._by_first_word and (phrase := self.at(tokens, index)):
                end = index + len(phrase)
                yield phrase, Span(index, end)
