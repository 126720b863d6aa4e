"""The differences between two sentences that matter under the guideline.

Who reports the news, rounding, abbreviations and other spellings of a date or a name are no
differences. Two numbers or names are set against each other only if they answer one question.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from rapidfuzz.distance import LCSseq

from vietnamese.conflicts.possible import MAX_CHARACTERS, Conflict, possible_conflicts
from vietnamese.dates import Date, Time, take_dates, take_times
from vietnamese.gist import gist_of, tightened
from vietnamese.lexicon import ALIASES, RIVALS, TITLES
from vietnamese.names import is_foreign
from vietnamese.numbers import ROUGHLY, Quantity, quantities
from vietnamese.spelling import fold, without_diacritics
from vietnamese.tokens import Span, Tokens, phrase_of, tokenize

# Capitalised short forms of common words, such as P. for phường.
_SHORT_FORMS = {"tp", "tx", "tt", "sn", "pv", "bks", "bs", "dn", "oc", "kv", "tnhh", "tmcp", "cp"}
_ROUGH_TOLERANCE = 0.1
# Macierewicz and Macherevich share this much of their letters.
_SAME_SPELLING = 0.7
_MONEY = ("dong", "dollar", "euro", "share")
_When = TypeVar("_When", Date, Time)


@dataclass(frozen=True)
class _Mention:
    """A conflict's words in one of the two sentences."""

    words: str
    tokens: Tokens
    span: Span

    @property
    def before(self) -> str:
        index = self.span.start - 1
        return self.tokens.at(index - (self.tokens.at(index) == "."))

    @property
    def quantity(self) -> Quantity | None:
        return next((q for q in quantities(self.tokens) if q.span == self.span), None)


@lru_cache(maxsize=4096)
def find_conflicts(sentence1: str, sentence2: str) -> tuple[Conflict, ...]:
    """Return the clashes and the one-sided facts, the same whichever sentence comes first."""
    one, other = (tightened(text)[:MAX_CHARACTERS] for text in (sentence1, sentence2))
    (first, dates1), (second, dates2) = take_dates(one, other), take_dates(other, one)
    (first, times1), (second, times2) = take_times(first), take_times(second)
    sides = tokenize(first), tokenize(second)
    found = [*_unmatched(dates1, dates2), *_unmatched(times1, times2)]
    for conflict in possible_conflicts(first, second):
        found += _sifted(conflict, *sides)
    news = (_in_the_news(conflict, sentence1, sentence2) for conflict in found)
    return tuple(dict.fromkeys(c for c in news if c.first or c.second))


def _unmatched(first: list[_When], second: list[_When]) -> Iterator[Conflict]:
    left = [a.written for a in first if not any(a.agrees_with(b) for b in second)]
    right = [b.written for b in second if not any(b.agrees_with(a) for a in first)]
    if len(left) == len(right):
        yield from (Conflict("number", a, b, True) for a, b in zip(left, right, strict=True))
    else:
        yield from (Conflict("number", date, "") for date in left)
        yield from (Conflict("number", "", date) for date in right)


def _in_the_news(conflict: Conflict, sentence1: str, sentence2: str) -> Conflict:
    """Blank out a side that only names a source. An age or an address counts only in a clash."""

    def kept(words: str, sentence: str) -> str:
        gist = gist_of(sentence)
        asides = gist.sources if conflict.in_place else gist.sources + gist.details
        whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        return "" if any(map(whole.search, asides)) and not whole.search(gist.text) else words

    first, second = kept(conflict.first, sentence1), kept(conflict.second, sentence2)
    if conflict.kind not in ("number", "name") and not (first and second):
        first = second = ""
    return Conflict(conflict.kind, first, second, conflict.in_place and bool(first and second))


def _sifted(conflict: Conflict, first: Tokens, second: Tokens) -> list[Conflict]:
    if conflict.kind not in ("number", "name"):
        # At the start of a sentence, trước and sau only link it to the one before.
        links = {conflict.first, conflict.second} & {"Trước", "Sau"} and not conflict.in_place
        return [] if links else [conflict]
    here, there = _mention(conflict.first, first), _mention(conflict.second, second)
    if conflict.kind == "name":
        here = here if here and _is_own_name(here, second, conflict.in_place) else None
        there = there if there and _is_own_name(there, first, conflict.in_place) else None
    if here and there:
        numbers = conflict.kind == "number"
        if (_is_rounded if numbers else _is_abbreviated)(here, there):
            return []
        if (_count_the_same if numbers else _name_the_same)(here, there, conflict.in_place):
            return [conflict]
    return [
        *([Conflict(conflict.kind, here.words, "")] if here else []),
        *([Conflict(conflict.kind, "", there.words)] if there else []),
    ]


def _mention(words: str, tokens: Tokens) -> _Mention | None:
    spans = tokens.find(phrase_of(words)) if words else []
    return next((_Mention(words, tokens, s) for s in spans if tokens.quote(s) == words), None)


def _is_rounded(here: _Mention, there: _Mention) -> bool:
    """Say whether one number is a rounder form of the other: 6% of 6,1%, or gần 200 of 184."""
    if not (a := here.quantity) or not (b := there.quantity):
        return False
    if a.dimension and b.dimension and a.dimension != b.dimension:
        return False
    (digits, rounder, near), (more_digits, finer, exact) = sorted(
        (
            (_significant_digits(q.values[-1]), m, q.values[-1] * q.size)
            for m, q in ((here, a), (there, b))
        ),
        key=lambda entry: entry[0],
    )
    if digits == more_digits:
        return False
    if rounder.before in ROUGHLY:
        return abs(near - exact) <= _ROUGH_TOLERANCE * near
    decimals = [len(m.tokens.at(m.span.start).partition(",")[2]) for m in (rounder, finer)]
    figure = float(re.sub(r"\D", "", rounder.tokens.at(rounder.span.start)) or 0)
    return decimals[0] < decimals[1] and abs(near - exact) * figure < near


def _significant_digits(value: float) -> int:
    return len(f"{value:.9e}".partition("e")[0].replace(".", "").rstrip("0"))


def _count_the_same(here: _Mention, there: _Mention, in_place: bool) -> bool:
    units = [q.dimension if (q := m.quantity) else "" for m in (here, there)]
    following = [m.tokens.at(m.span.end) for m in (here, there)]
    same_noun = following[0] == following[1] and following[0].isalpha()
    if all(units):
        # A sentence often holds several sums and shares, but seldom two lengths or weights.
        alike = in_place or same_noun or here.before == there.before or units[0] not in _MONEY
        return units[0] == units[1] and alike
    return in_place or (not any(units) and (same_noun or following == ["-", "-"]))


def _is_own_name(mention: _Mention, other: Tokens, in_place: bool) -> bool:
    """Say whether it is a name at all, and one that the other sentence lacks in any spelling."""
    words = [w for w in phrase_of(mention.words) if w not in _SHORT_FORMS]
    if mention.span.start == 0 and len(words) > 1 and set(words[1:]) <= set(other.words):
        # The first word has its capital only because it is first: Ngoài Marco Reus.
        return in_place and _starts_a_name(other, words)
    if not words or (len(words) == 1 and len(words[0]) == 1 and not in_place):
        return False
    if len(words) == 1 and not in_place and not is_foreign(words[0]):
        # Mostly half of a common word, as in Bí thư. After ông or tỉnh it is a name.
        return (words[0],) in ALIASES or _has_title(mention)
    foreign = [word for word in words if is_foreign(word) and len(word) > 3 and word.isalpha()]
    if tuple(words) in ALIASES or mention.words.isupper():
        return True
    # One word in the place of a similar one is more often Iran for Iraq than a misspelling.
    return not foreign or (in_place and len(words) == 1) or not _is_spelt_in(foreign[-1], other)


def _starts_a_name(other: Tokens, words: list[str]) -> bool:
    """Say whether the other sentence has the same ending after another capitalised word."""
    return any(
        other.written[s.start - 1].istitle() for s in other.find(tuple(words[1:])) if s.start
    )


def _is_spelt_in(word: str, other: Tokens) -> bool:
    return any(
        written[0].isupper()
        and (theirs,) not in ALIASES
        and (LCSseq.normalized_similarity(word, theirs) >= _SAME_SPELLING or word[:4] == theirs[:4])
        for written, theirs in zip(other.written, other.words, strict=True)
    )


def _is_abbreviated(here: _Mention, there: _Mention) -> bool:
    """Say whether one is made of the other's letters, as SGB is of SaigonBank."""
    short, long = sorted((here.words, there.words), key=len)
    letters, spelt = fold(short), without_diacritics(long)
    return (
        short.isupper()
        and not long.isupper()
        and letters[0] == spelt[0]
        and LCSseq.similarity(letters, spelt) == len(letters)
    )


def _name_the_same(here: _Mention, there: _Mention, in_place: bool) -> bool:
    rivals = RIVALS.get(phrase_of(here.words), [])
    of_one_kind = not set(ALIASES.get(phrase_of(there.words), [])).isdisjoint(
        map(phrase_of, rivals)
    )
    introduced_alike = here.before == there.before and here.before.isalpha()
    return in_place or (introduced_alike and (of_one_kind or _has_title(here)))


def _has_title(mention: _Mention) -> bool:
    return bool(TITLES.at(mention.tokens, mention.span.start - 1))
