"""Rules that edit a sentence. Each yields the edits that it could make, each of a few changes.

A rule passes over every sentence in which its edit might read badly, since sentences are plentiful.
`python -m benchmarks.contrasts` draws pairs to read after a change. No rule for negation has
passed that reading: a third of its sentences were absurd.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

from vietnamese.lexicon import WordLists
from vietnamese.names import KNOWN, names
from vietnamese.numbers import Quantity, quantities
from vietnamese.roles import orders_roles
from vietnamese.spelling import is_vietnamese_syllable
from vietnamese.tokens import Phrase, Phrases, Span, Tokens, phrase_of

_LISTS = WordLists("edits")


class Change(NamedTuple):
    """A replacement of the characters from `start` up to `stop` by `text`."""

    start: int
    stop: int
    text: str
    # How the next word's part of speech must begin, such as N for any noun.
    next_tag: str = ""

    def overlaps(self, other: "Change") -> bool:
        return self.start < other.stop and other.start < self.stop


Edit = tuple[Change, ...]
Rule = Callable[[Tokens, Random], Iterator[Edit]]


def changed(sentence: str, changes: Iterable[Change]) -> str:
    """Make the changes. Of two that overlap, only the first is made."""
    made: list[Change] = []
    for change in changes:
        if not any(map(change.overlaps, made)):
            made.append(change)
    for start, stop, text, _next_tag in sorted(made, key=lambda c: -c.start):
        before = sentence[:start]
        if text[0] == " ":
            before = before.rstrip()
        elif sentence[start].isupper():
            text = text[0].upper() + text[1:]
        sentence = before + text + sentence[stop:]
    return sentence


class _Exchanges:
    """Words that can replace each other, from a table of words/edits.toml."""

    def __init__(self, table: dict[str, str]) -> None:
        self._others: dict[Phrase, tuple[str, set[str]]] = {}
        for exchange, unless in table.items():
            one, way, other = re.split(" ([=>]) ", exchange)
            for old, new in [(one, other), (other, one)][: 2 if way == "=" else 1]:
                self._others[phrase_of(old)] = new, set(phrase_of(unless))
        self._phrases = Phrases(self._others)

    def edits(self, tokens: Tokens) -> Iterator[Edit]:
        found = list(self._phrases.within(tokens))
        counts = Counter(phrase for phrase, _span in found)
        for phrase, span in (one for one in found if counts[one[0]] == 1):
            other, unless = self._others[phrase]
            in_a_name = not tokens.quote(span)[span.start == 0 :].islower()
            alone = len(tokens.find(phrase)) == 1 and not tokens.find(phrase_of(other))
            if alone and not in_a_name and unless.isdisjoint(tokens.words):
                yield (_change(tokens, span, other),)


_SYNONYMS, _ANTONYMS = (_Exchanges(_LISTS.tables[name]) for name in ("synonyms", "antonyms"))
_PLACE_NAMES = {
    kind: [same[0] for same in KNOWN[kind]] for kind in ("cities", "provinces", "countries")
}
_PLACES = {phrase_of(name): kind for kind, some in _PLACE_NAMES.items() for name in some}
_NAMES = _PLACE_NAMES | {kind: _LISTS.written(kind) for kind in ("men", "women")}
# A sentence with more is a list.
_MOST_NAMES = 12
_PEOPLE = {"ông": "men", "anh": "men", "bà": "women", "chị": "women"}

_LABELS, _DIRECTIONS, _REASONING = map(_LISTS.words, ("labels", "directions", "reasoning"))
_BY_HOW_MUCH = re.compile(r" (?:khoảng |gần |hơn )?\d\d?(?:,\d+)? ?%")
# What follows a name and would stay behind: an age, an office or a relative.
_DESCRIPTION = re.compile(r" ?\(| ?, (?:[A-ZĐ\d]|vợ|chồng|con|mẹ|bố|cha|chủ)")
_RESPELLINGS = (
    (r"%", " phần trăm"),
    (r"(?<![\d.,])(\d{1,3})\.000\.000(?![.,]?\d)", r"\1 triệu"),
    (r"(?<![\d.,])(\d{1,3})\.000(?![.,]?\d| t[ỷỉ]| ?-)", r"\1 nghìn"),
    (r"(?<=gày )(\d\d?)/(\d\d?)(?![/\d])", r"\1 tháng \2"),
    (r"\bTP\.? ?HCM\b", "Thành phố Hồ Chí Minh"),
)


def change_number(tokens: Tokens, random: Random) -> Iterator[Edit]:
    """Change a figure that no other one in the sentence bounds, continues or adds up to."""
    figures = [q for q in quantities(tokens) if not q.doubtful and not _is_a_label(tokens, q)]
    if len(figures) != 1:
        return
    [figure] = figures
    start = figure.span.start
    digits = re.fullmatch(r"(\d{1,3})([.,]\d+)*", tokens.at(start))
    measured = figure.dimension and figure.dimension != "time"
    # 100% has no room above it.
    if digits and (measured or figure.values[0] > 3) and tokens.quote(figure.span) != "100%":
        written = f"{_another(int(digits[1]), random)}{digits[0][len(digits[1]) :]}"
        change = _change(tokens, Span(start, start + 1), written)
        # Without a unit or a noun after it, a number is a name: Cảnh sát 113.
        yield (change if measured else change._replace(next_tag="N"),)


def _another(value: int, random: Random) -> int:
    """Return a number that is as round, and smaller where there is room, so it stays in range."""
    unit = 10 ** (len(str(value)) - len(str(value).rstrip("0"))) if value else 1
    # A step of one would leave "gần 95" as true as it was.
    step = unit * random.randint(1, 2) * max(1, value // unit // 5)
    return value - step if value - step > unit else value + step


def _is_a_label(tokens: Tokens, quantity: Quantity) -> bool:
    """Say whether a number names something, as in a date, a time of day, lớp 5 or Boeing 737."""
    start, end = quantity.span
    in_a_name = start > 1 and tokens.written[start - 1][0].isupper()
    beside = (tokens.at(start - 1), tokens.at(start + 1), tokens.at(end))
    joined = any(re.fullmatch(r"[/:]|[hg]\d*", word) for word in beside)
    return joined or (end == start + 1 and (in_a_name or tokens.at(start - 1) in _LABELS))


def change_name(tokens: Tokens, random: Random) -> Iterator[Edit]:
    """Replace a person's name, or the one place that a sentence names."""
    for span, kind in _typed_names(tokens):
        other = random.choice(_NAMES[kind])
        if kind in _PEOPLE.values():
            other = other if span.end - span.start > 1 else other.split()[-1]
        elif len(names(tokens)) > 1:
            continue
        ending = phrase_of(other)[-2:]
        if not tokens.find(ending) and ending[-1] != tokens.at(span.end - 1):
            yield (_change(tokens, span, other),)


def use_antonym(tokens: Tokens, _random: Random) -> Iterator[Edit]:
    """Put a word's opposite in its place."""
    if not _REASONING.isdisjoint(tokens.words):
        return
    yield from _ANTONYMS.edits(tokens)
    # Any other word of direction would go on pointing the old way: giảm từ 4% lên 10%.
    directions = [index for index, word in enumerate(tokens.words) if word in _DIRECTIONS]
    if len(directions) == 1 and (word := tokens.written[at := directions[0]]) in ("tăng", "giảm"):
        change = _change(tokens, Span(at, at + 1), "giảm" if word == "tăng" else "tăng")
        if _BY_HOW_MUCH.match(tokens.text, change.stop):
            yield (change,)


def swap_roles(tokens: Tokens, _random: Random) -> Iterator[Edit]:
    """Exchange two people or two places, of which one does something to the other."""
    typed = list(_typed_names(tokens))
    if len(typed) != 2:
        return
    (left, kind), (right, other_kind) = typed
    if people := {kind, other_kind} <= set(_PEOPLE.values()):
        # Ông and bà go with their names.
        left, right = Span(left.start - 1, left.end), Span(right.start - 1, right.end)
    # A third name mostly belongs to one of the places: Tổng thống Mỹ Obama, or Yangon.
    elif kind != other_kind or len(names(tokens)) > 2:
        return
    ends = (tokens.characters(span).stop for span in (left, right))
    described = any(_DESCRIPTION.match(tokens.text, end) for end in ends)
    if not described and orders_roles(tokens.words[left.end : right.start]):
        one, other = tokens.quote(left), tokens.quote(right)
        one = one[0].lower() + one[1:] if people else one
        yield _change(tokens, left, other), _change(tokens, right, one)


def keep_meaning(tokens: Tokens, _random: Random) -> Iterator[Edit]:
    """List synonyms, and other spellings of numbers and names. Any of them go together."""
    yield from _SYNONYMS.edits(tokens)
    for pattern, spelling in _RESPELLINGS:
        for found in re.finditer(pattern, tokens.text):
            yield (Change(*found.span(), found.expand(spelling)),)


def _typed_names(tokens: Tokens) -> Iterator[tuple[Span, str]]:
    """Yield the names of a known kind that the sentence has only once."""
    for span in names(tokens)[:_MOST_NAMES]:
        name, before = tokens.phrase(span), tokens.at(span.start - 1)
        repeated = len(tokens.find(name if name in _PLACES else name[-1:])) > 1
        if repeated or tokens.at(span.end) in ("-", "–"):
            continue
        if name in _PLACES and before not in (".", "-", "–", "("):
            yield span, _PLACES[name]
        elif before in _PEOPLE and len(name[-1]) > 1 and all(map(is_vietnamese_syllable, name)):
            yield span, _PEOPLE[before]


def _change(tokens: Tokens, span: Span, text: str) -> Change:
    place = tokens.characters(span)
    return Change(place.start, place.stop, text)


RULES: dict[str, Rule] = {
    "number": change_number,
    "name": change_name,
    "antonym": use_antonym,
    "role": swap_roles,
    "small-edit": keep_meaning,
}
