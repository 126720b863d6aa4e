"""A conflict, and how a mention in one sentence is matched with its counterpart in the other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vietnamese.tokens import Span, Tokens

Kind = Literal["number", "name", "negation", "antonym", "role"]
KINDS: tuple[Kind, ...] = ("number", "name", "negation", "antonym", "role")
# Each mention is compared with each, so only this many of a kind are. A table of results has more.
MOST_MENTIONS = 24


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

    def turned(self) -> "Conflict":
        return Conflict(self.kind, self.second, self.first, self.in_place)


class Mention(NamedTuple):
    """Some words of one sentence."""

    tokens: Tokens
    span: Span

    @property
    def written(self) -> str:
        return self.tokens.quote(self.span)

    @property
    def before(self) -> str:
        """The word before it, without the stop of an abbreviation."""
        index = self.span.start - 1
        return self.tokens.at(index - (self.tokens.at(index) == "."))

    @property
    def after(self) -> str:
        return self.tokens.at(self.span.end)


class Counterparts(NamedTuple):
    """Either is None where the other has no counterpart."""

    here: Mention | None
    there: Mention | None
    in_place: bool = False

    def one_sided(self, kind: Kind) -> Iterator[Conflict]:
        if self.here:
            yield Conflict(kind, self.here.written, "")
        if self.there:
            yield Conflict(kind, "", self.there.written)


def counterparts(left: Sequence[Mention], right: Sequence[Mention]) -> Iterator[Counterparts]:
    """Set what only one sentence has against what only the other has."""
    matched = likest_first((here, there) for here in left for there in right)
    yield from matched
    yield from (Counterparts(one, None) for one in left if all(one != m.here for m in matched))
    yield from (Counterparts(None, one) for one in right if all(one != m.there for m in matched))


def likest_first(options: Iterable[tuple[Mention, Mention]]) -> list[Counterparts]:
    """Match each mention at most once, preferring those with the same neighbours."""
    ranked = sorted(options, key=lambda two: (-same_neighbours(*two), two[0].span, two[1].span))
    chosen = []
    taken_here, taken_there = set(), set()
    for here, there in ranked:
        if here.span not in taken_here and there.span not in taken_there:
            taken_here.add(here.span)
            taken_there.add(there.span)
            chosen.append(Counterparts(here, there, same_neighbours(here, there) >= 2))
    return chosen


def same_neighbours(here: Mention, there: Mention) -> int:
    """Count how many of the two tokens on either side are the same. A sentence's end is one."""
    (first, one), (second, other) = here, there
    same = 0
    for i, j, step in ((one.start - 1, other.start - 1, -1), (one.end, other.end, 1)):
        if first.at(i) == second.at(j):
            same += 1 + (first.at(i + step) == second.at(j + step) != "")
    return same
