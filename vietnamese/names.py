"""Proper names, known by their capitals."""

from vietnamese.lexicon import WordLists, entries
from vietnamese.spelling import is_vietnamese_syllable
from vietnamese.tokens import Phrase, Span, Tokens, phrase_of

_LISTS = WordLists("names")
FORMS_OF_ADDRESS = _LISTS.words("forms_of_address")
TITLES = _LISTS.phrases("forms_of_address", "titles")
SURNAMES, GIVEN_NAMES = _LISTS.words("surnames"), _LISTS.words("given_names")
SHORT_FORMS = _LISTS.words("short_forms")
_OFFICES, _NOT_NAMES = _LISTS.words("offices"), _LISTS.words("not_names")
_OPENS_A_SENTENCE = {"", ":", '"', "“", ".", "!", "?", "-", "–", "…"}
_PLACES_AT_HOME = {"cities", "provinces", "towns"}

# For each kind of thing, the names of each one, the usual name first.
KNOWN: dict[str, list[list[str]]] = {
    kind: [entry.split("|") for entry in entries(listed)]
    for kind, listed in _LISTS.tables["known"].items()
}
ALIASES: dict[Phrase, list[Phrase]] = {
    phrase_of(name): list(map(phrase_of, same))
    for things in KNOWN.values()
    for same in things
    for name in same
}
_KINDS = {
    phrase_of(name): "places" if kind in _PLACES_AT_HOME else kind
    for kind, things in KNOWN.items()
    for same in things
    for name in same
}


def names(tokens: Tokens, other: Tokens | None = None) -> list[Span]:
    """Find runs of capitalised syllables, without titles. `other` helps to judge a first word."""
    found = []
    seen_inside = set(other.written[1:] if other else ())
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
        if start < index and _is_name(tokens, Span(start, index), seen_inside):
            found.append(Span(start, index))
        index += 1
    return found


def are_of_one_kind(one: Phrase, other: Phrase) -> bool:
    """Say whether both are known, and are two countries, say, or two companies."""
    return one in _KINDS and _KINDS[one] == _KINDS.get(other)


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


def _is_name(tokens: Tokens, span: Span, seen_inside: set[str]) -> bool:
    phrase = tokens.phrase(span)
    opens = tokens.at(span.start - 1) in _OPENS_A_SENTENCE
    if phrase == ("anh",):  # England, or a young man at the start of a sentence.
        return not opens
    if TITLES.at(tokens, span.start)[: len(phrase)] == phrase:
        return False
    if not opens or len(phrase) > 1 or phrase in ALIASES:
        return True
    return tokens.written[span.start] in seen_inside or not is_vietnamese_syllable(phrase[0])
