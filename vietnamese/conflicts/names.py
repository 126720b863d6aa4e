"""Names that only one of two sentences has, in any spelling."""

from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from vietnamese.conflicts.matching import MOST_MENTIONS, Conflict, Mention, counterparts
from vietnamese.names import ALIASES, SHORT_FORMS, TITLES, are_of_one_kind, names
from vietnamese.spelling import fold, is_vietnamese_syllable, without_diacritics
from vietnamese.tokens import Phrase, Span, Tokens

# Macierewicz and Macherevich share this much of their letters.
_SAME_SPELLING = 0.7


def name_conflicts(first: Tokens, second: Tokens) -> Iterator[Conflict]:
    ours, theirs = names(first, second)[:MOST_MENTIONS], names(second, first)[:MOST_MENTIONS]
    left, right = _lacking(first, ours, second, theirs), _lacking(second, theirs, first, ours)
    for found in counterparts(left, right):
        here, there, in_place = found
        here = here if here and _is_own_name(here, second, in_place) else None
        there = there if there and _is_own_name(there, first, in_place) else None
        if here and there and _is_abbreviated(here.written, there.written):
            continue
        if here and there and (in_place or _answer_one_question(here, there)):
            yield Conflict("name", here.written, there.written, in_place)
        else:
            yield from found._replace(here=here, there=there).one_sided("name")


def _lacking(tokens: Tokens, mine: list[Span], other: Tokens, theirs: list[Span]) -> list[Mention]:
    """Keep the names of which `other` has no alias, short form or initials."""
    their_names = [other.phrase(span) for span in theirs]
    their_initials = _initials(other.words)

    def is_there(name: Phrase) -> bool:
        return (
            any(other.find(alias) for alias in ALIASES.get(name, [name]))
            or _is_among(name, their_initials)
            or any(_is_among(one, _initials(name)) for one in their_names)
            or any(_is_short_for(a, name) for one in their_names for a in ALIASES.get(one, [one]))
        )

    return [Mention(tokens, span) for span in mine if not is_there(tokens.phrase(span))]


def _initials(words: Phrase) -> str:
    return "".join(word[0] for word in words if word.isalpha() and word != "và")


def _is_among(name: Phrase, initials: str) -> bool:
    return len(name) == 1 and len(name[0]) > 1 and name[0] in initials


def _is_short_for(short: Phrase, name: Phrase) -> bool:
    size = len(short)
    return short in (name[-size:], name[:size]) or (
        "".join(short) == "".join(name) or sorted(short) == sorted(name)
    )


def _is_own_name(mention: Mention, other: Tokens, in_place: bool) -> bool:
    """Say whether a mention is a name at all, and not another spelling of one in `other`."""
    words = tuple(word for word in mention.words if word not in SHORT_FORMS)
    if mention.span.start == 0 and len(words) > 1 and set(words[1:]) <= set(other.words):
        # The first word has its capital only because it is first: Ngoài Marco Reus.
        return in_place and _ends_a_longer_name(other, words[1:])
    if not words or (len(words) == 1 and len(words[0]) == 1 and not in_place):
        return False
    if len(words) == 1 and not in_place and is_vietnamese_syllable(words[0]):
        # Mostly half of a common word, as in Bí thư. After ông or tỉnh it is a name.
        return words in ALIASES or _has_title(mention)
    if words in ALIASES or mention.written.isupper():
        return True
    foreign = [w for w in words if len(w) > 3 and w.isalpha() and not is_vietnamese_syllable(w)]
    # One word in the place of a similar one is more often Iran for Iraq than a misspelling.
    return not foreign or (in_place and len(words) == 1) or not _is_spelt_in(foreign[-1], other)


def _ends_a_longer_name(other: Tokens, ending: Phrase) -> bool:
    return any(other.written[s.start - 1].istitle() for s in other.find(ending) if s.start)


def _is_spelt_in(word: str, other: Tokens) -> bool:
    return any(
        written[0].isupper()
        and (theirs,) not in ALIASES
        and (LCSseq.normalized_similarity(word, theirs) >= _SAME_SPELLING or word[:4] == theirs[:4])
        for written, theirs in zip(other.written, other.words, strict=True)
    )


def _is_abbreviated(one: str, other: str) -> bool:
    """Say whether one is made of the other's letters, as SGB is of SaigonBank."""
    short, long = sorted((one, other), key=len)
    letters, spelt = fold(short), without_diacritics(long)
    return (
        short.isupper()
        and not long.isupper()
        and letters[:1] == spelt[:1]
        and LCSseq.similarity(letters, spelt) == len(letters)
    )


def _answer_one_question(here: Mention, there: Mention) -> bool:
    """Say whether two names are introduced alike, and are of one kind or follow a title."""
    introduced_alike = here.before == there.before and here.before.isalpha()
    return introduced_alike and (are_of_one_kind(here.words, there.words) or _has_title(here))


def _has_title(mention: Mention) -> bool:
    return bool(TITLES.at(mention.tokens, mention.span.start - 1))
