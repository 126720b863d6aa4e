"""Quantities, dates and times of day on which two sentences differ."""

import re
from collections.abc import Iterator
from typing import TypeVar

from vietnamese.conflicts.matching import (
    MOST_MENTIONS,
    Conflict,
    Mention,
    counterparts,
    match_by_neighbours,
)
from vietnamese.dates import Date, Time
from vietnamese.numbers import Quantity, quantities
from vietnamese.tokens import Span, Tokens

_ROUGH_TOLERANCE = 0.1
_OFTEN_SEVERAL = ("dong", "dollar", "euro", "share")
_Moment = TypeVar("_Moment", Date, Time)


def moment_conflicts(first: list[_Moment], second: list[_Moment]) -> list[Conflict]:
    """Compare the dates of two sentences, or their times of day."""
    first, second = first[:MOST_MENTIONS], second[:MOST_MENTIONS]
    left = [a.written for a in first if not any(a.agrees_with(b) for b in second)]
    right = [b.written for b in second if not any(b.agrees_with(a) for a in first)]
    if len(left) == len(right):
        return [Conflict("number", a, b, True) for a, b in zip(left, right, strict=True)]
    one_sided = [Conflict("number", written, "") for written in left]
    return one_sided + [Conflict("number", "", written) for written in right]


def number_conflicts(first: Tokens, second: Tokens) -> Iterator[Conflict]:
    ours, theirs = ({q.span: q for q in quantities(t)[:MOST_MENTIONS]} for t in (first, second))
    agreeing = [
        (Mention(first, a), Mention(second, b))
        for a in ours
        for b in theirs
        if ours[a].agrees_with(theirs[b])
    ]
    matched = match_by_neighbours(agreeing)
    left = _without(ours, {m.here.span for m in matched if m.here})
    right = _without(theirs, {m.there.span for m in matched if m.there})
    repeated = {mention.written for both in agreeing for mention in both}
    unmatched = _certain(first, left, second, right), _certain(second, right, first, left)
    for found in counterparts(*unmatched):
        here, there, in_place = found
        # Saying a number twice is no conflict, unless it takes the place of another.
        if not in_place and any(one and one.written in repeated for one in (here, there)):
            continue
        if here and there:
            a, b = ours[here.span], theirs[there.span]
            if _is_rounded(here, a, there, b) or _is_rounded(there, b, here, a):
                continue
            if _count_the_same(here, a, there, b, in_place):
                yield Conflict("number", here.written, there.written, in_place)
                continue
        yield from found.one_sided("number")


def _without(found: dict[Span, Quantity], spans: set[Span]) -> list[Quantity]:
    return [quantity for span, quantity in found.items() if span not in spans]


def _certain(
    tokens: Tokens, mine: list[Quantity], other: Tokens, theirs: list[Quantity]
) -> list[Mention]:
    """Drop doubtful numbers. "một người" has one only if the other sentence has "hai người"."""
    counted = {other.at(q.span.end) for q in theirs if not q.dimension}
    return [
        Mention(tokens, q.span)
        for q in mine
        if not q.doubtful or (tokens.at(q.span.end).isalpha() and tokens.at(q.span.end) in counted)
    ]


def _is_rounded(rounder: Mention, a: Quantity, finer: Mention, b: Quantity) -> bool:
    """Say whether the first is a rounder form of the second: 6% of 6,1%, or gần 200 of 184."""
    if a.dimension and b.dimension and a.dimension != b.dimension:
        return False
    if _significant_digits(a.values[-1]) >= _significant_digits(b.values[-1]):
        return False
    near, exact = a.values[-1] * a.size, b.values[-1] * b.size
    if a.rough:
        return abs(near - exact) <= _ROUGH_TOLERANCE * near
    figures = [one.tokens.at(one.span.start) for one in (rounder, finer)]
    decimals = [len(figure.partition(",")[2]) for figure in figures]
    steps = float(re.sub(r"\D", "", figures[0]) or 0)
    return decimals[0] < decimals[1] and abs(near - exact) * steps < near


def _significant_digits(value: float) -> int:
    return len(f"{value:.9e}".partition("e")[0].replace(".", "").rstrip("0"))


def _count_the_same(
    here: Mention, a: Quantity, there: Mention, b: Quantity, in_place: bool
) -> bool:
    """Say whether two quantities count or measure the same thing."""
    same_noun = here.after == there.after and here.after.isalpha()
    if a.dimension and b.dimension:
        # A sentence often holds several sums and shares, but seldom two lengths or weights.
        alike = in_place or same_noun or here.before == there.before
        return a.dimension == b.dimension and (alike or a.dimension not in _OFTEN_SEVERAL)
    scores = here.after == there.after == "-"
    return in_place or (not (a.dimension or b.dimension) and (same_noun or scores))
