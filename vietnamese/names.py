"""Proper names, known by their capitals."""

import re

from vietnamese.lexicon import ALIASES, TITLES
from vietnamese.spelling import without_diacritics
from vietnamese.tokens import Phrase, Span, Tokens

_VIETNAMESE_SYLLABLE = re.compile(
    r"(ngh|ng|nh|ch|gh|gi|kh|ph|qu|th|tr|[bcdghklmnprstvx])?[aeiouy]{1,3}(ng|nh|ch|[cmnpt])?"
)
_OPENS_A_SENTENCE = {"", ":", '"', "“", ".", "!", "?", "-", "–", "…"}
_OFFICES = {"bộ", "sở", "cục"}
_NOT_NAMES = {"usd", "vnd", "vnđ", "i", "ii", "iii", "iv"}


def names(tokens: Tokens, other: Tokens | None = None) -> list[Span]:
    """Runs of capitalised syllables, without titles. `other` helps to judge a first word."""
    found = []
    index = 0
    while index < len(tokens.words):
        start = index
        while _is_capitalised(tokens, index):
            index += 1
        if index - start > 1 and tokens.at(index - 2) in _OFFICES:
            # Only the first syllable of each word has a capital: Sở Giao thông Vận tải.
            while _is_half_a_word(tokens, index - 1):
                index += 2 if _is_half_a_word(tokens, index + 1) else 1
        while (title := TITLES.at(tokens, start)) and start + len(title) < index:
            start += len(title)
        if start < index and _is_name(tokens, Span(start, index), other):
            found.append(Span(start, index))
        index += 1
    return found


def is_named_in(name: Phrase, tokens: Tokens, their_names: list[Span]) -> bool:
    """Whether a sentence has the name, a short form of it, its initials or a known alias."""
    if any(tokens.find(alias) for alias in ALIASES.get(name, [name])):
        return True
    if len(name) == 1 and len(name[0]) > 1 and name[0] in _initials(tokens.words):
        return True
    for span in their_names:
        theirs = tokens.words[span.start : span.end]
        if len(theirs) == 1 and len(theirs[0]) > 1 and theirs[0] in _initials(name):
            return True
        if any(_is_short_for(alias, name) for alias in ALIASES.get(theirs, [theirs])):
            return True
    return False


def _is_short_for(short: Phrase, name: Phrase) -> bool:
    size = len(short)
    return short in (name[-size:], name[:size]) or (
        "".join(short) == "".join(name) or sorted(short) == sorted(name)
    )


def _initials(words: Phrase) -> str:
    return "".join(word[0] for word in words if word.isalpha() and word != "và")


def _is_capitalised(tokens: Tokens, index: int) -> bool:
    word = tokens.at(index)
    return word[:1].isalpha() and not tokens.written[index].islower() and word not in _NOT_NAMES


def _is_half_a_word(tokens: Tokens, index: int) -> bool:
    return (
        _is_capitalised(tokens, index)
        and tokens.written[index].istitle()
        and tokens.at(index + 1).isalpha()
        and not _is_capitalised(tokens, index + 1)
    )


def _is_name(tokens: Tokens, span: Span, other: Tokens | None) -> bool:
    phrase = tokens.words[span.start : span.end]
    opens = tokens.at(span.start - 1) in _OPENS_A_SENTENCE
    if phrase == ("anh",):  # England, or a young man at the start of a sentence.
        return not opens
    if TITLES.at(tokens, span.start)[: len(phrase)] == phrase:
        return False
    if not opens or len(phrase) > 1 or phrase in ALIASES:
        return True
    seen_inside = other is not None and tokens.written[span.start] in other.written[1:]
    return is_foreign(phrase[0]) or seen_inside


def is_foreign(word: str) -> bool:
    return not _VIETNAMESE_SYLLABLE.fullmatch(without_diacritics(word))
