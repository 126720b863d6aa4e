"""Every number, name and word on which two sentences may disagree. `find` sifts them.

Stored `ensemble` models take these as features, so what this module returns must not change.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from vietnamese.lexicon import OPPOSED, OPPOSITES
from vietnamese.names import is_named_in, names
from vietnamese.negation import denied_places, negations
from vietnamese.numbers import Quantity, quantities
from vietnamese.roles import swapped_roles
from vietnamese.tokens import Phrase, Span, Tokens, tokenize

Kind = Literal["number", "name", "negation", "antonym", "role"]
KINDS: tuple[Kind, ...] = ("number", "name", "negation", "antonym", "role")

# Far beyond any sentence; comparing two pasted pages would take time by the square of their size.
MAX_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Conflict:
    """The words of each sentence, as written. One is empty where only the other states a fact.

    `in_place` says that the two stand among the same words, so that one replaces the other.
    """

    kind: Kind
    first: str
    second: str
    in_place: bool = False

    @property
    def is_clash(self) -> bool:
        return bool(self.first and self.second)


def possible_conflicts(sentence1: str, sentence2: str) -> list[Conflict]:
    """Return the same conflicts whichever sentence comes first."""
    if sentence1 > sentence2:
        turned = possible_conflicts(sentence2, sentence1)
        return [Conflict(c.kind, c.second, c.first, c.in_place) for c in turned]
    first, second = tokenize(sentence1[:MAX_CHARACTERS]), tokenize(sentence2[:MAX_CHARACTERS])
    found = [
        *_numbers(first, second),
        *_names(first, second),
        *(Conflict("negation", *quotes) for quotes in _denied(first, second)),
        *(Conflict("negation", b, a, in_place) for a, b, in_place in _denied(second, first)),
    ]
    antonyms = list(_antonyms(first, second))
    for here, there in swapped_roles(first, second):
        swap = Conflict("role", first.quote(here), second.quote(there), in_place=True)
        # Two reversals cancel out: "A cao hơn B" says "B thấp hơn A".
        inside = [c for c in antonyms if c.first in swap.first and c.second in swap.second]
        antonyms = [c for c in antonyms if c not in inside]
        found += [] if inside else [swap]
    return list(dict.fromkeys(found + antonyms))


def _numbers(first: Tokens, second: Tokens) -> Iterator[Conflict]:
    here, there = quantities(first), quantities(second)
    agreeing = [(a.span, b.span) for a in here for b in there if a.agrees_with(b)]
    matched = [(a, b) for _same, a, b in _likest_first(first, second, agreeing)]
    left = [q for q in here if q.span not in {a for a, _b in matched}]
    right = [q for q in there if q.span not in {b for _a, b in matched}]
    repeated = {first.quote(a) for a, _b in agreeing} | {second.quote(b) for _a, b in agreeing}
    for conflict in _paired(
        "number",
        first,
        _certain(first, left, second, right),
        second,
        _certain(second, right, first, left),
    ):
        # Saying a number twice is no conflict, unless it takes the place of another.
        if conflict.in_place or repeated.isdisjoint((conflict.first, conflict.second)):
            yield conflict


def _certain(
    tokens: Tokens, mine: list[Quantity], other: Tokens, theirs: list[Quantity]
) -> list[Span]:
    """In "một người" there is a number only if the other sentence has, say, "hai người"."""
    counted = {other.at(q.span.end) for q in theirs if not q.dimension}
    return [
        q.span
        for q in mine
        if not q.doubtful or (tokens.at(q.span.end).isalpha() and tokens.at(q.span.end) in counted)
    ]


def _names(first: Tokens, second: Tokens) -> Iterator[Conflict]:
    here, there = names(first, second), names(second, first)
    left = [s for s in here if not is_named_in(first.words[s.start : s.end], second, there)]
    right = [s for s in there if not is_named_in(second.words[s.start : s.end], first, here)]
    return _paired("name", first, left, second, right)


def _paired(
    kind: Kind, first: Tokens, left: list[Span], second: Tokens, right: list[Span]
) -> Iterator[Conflict]:
    """Set what only one sentence has against what only the other has."""
    clashes = _likest_first(first, second, [(a, b) for a in left for b in right])
    for same, here, there in clashes:
        yield Conflict(kind, first.quote(here), second.quote(there), in_place=same >= 2)
    for span in sorted(set(left) - {here for _same, here, _there in clashes}):
        yield Conflict(kind, first.quote(span), "")
    for span in sorted(set(right) - {there for _same, _here, there in clashes}):
        yield Conflict(kind, "", second.quote(span))


def _likest_first(
    first: Tokens, second: Tokens, options: list[tuple[Span, Span]]
) -> list[tuple[int, Span, Span]]:
    """Match each span at most once, preferring those with the same neighbours."""
    chosen = []
    taken_here, taken_there = set(), set()
    for unlike, a, b in sorted((-_same_neighbours(first, a, second, b), a, b) for a, b in options):
        if a not in taken_here and b not in taken_there:
            taken_here.add(a)
            taken_there.add(b)
            chosen.append((-unlike, a, b))
    return chosen


def _same_neighbours(first: Tokens, here: Span, second: Tokens, there: Span) -> int:
    """How many of the two tokens on either side are the same. An end of the sentence is one."""
    same = 0
    for i, j, step in ((here.start - 1, there.start - 1, -1), (here.end, there.end, 1)):
        if first.at(i) == second.at(j):
            same += 1 + (first.at(i + step) == second.at(j + step) != "")
    return same


def _denied(denying: Tokens, other: Tokens) -> Iterator[tuple[str, str, bool]]:
    """What one sentence denies and the other states."""
    if len(own := negations(denying)) <= len(negations(other)):
        return
    denied = denied_places(other)
    for span in own:
        word = Span(span.end - 1, span.end)
        ranked = [
            (_same_neighbours(denying, span, other, place), place)
            for place in other.find((denying.at(word.start),))
        ]
        if ranked:
            same, place = max(ranked)
            if same and place.start not in denied:
                yield _with_next(denying, span), _with_next(other, place), same >= 2


def _with_next(tokens: Tokens, span: Span) -> str:
    # Most Vietnamese words have two syllables.
    return tokens.quote(Span(span.start, span.end + tokens.at(span.end).isalpha()))


def _antonyms(first: Tokens, second: Tokens) -> Iterator[Conflict]:
    def extra(tokens: Tokens, other: Tokens) -> list[tuple[Phrase, Span]]:
        return [
            (phrase, span)
            for phrase, span in OPPOSED.within(tokens)
            if len(tokens.find(phrase)) > len(other.find(phrase))
        ]

    right = extra(second, first)
    for phrase, here in extra(first, second):
        for opposite, there in right:
            if opposite not in OPPOSITES[phrase]:
                continue
            same = _same_neighbours(first, here, second, there)
            # "không tăng" does not contradict "giảm".
            alike = (here.start in denied_places(first)) == (there.start in denied_places(second))
            if alike and same:
                yield Conflict("antonym", first.quote(here), second.quote(there), same >= 2)
