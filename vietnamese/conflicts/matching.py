"""A conflict, and how a mention in one sentence is matched with its counterpart in the other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from vietnamese.tokens import Phrase, Span, Tokens

Kind = Literal["number", "name", "negation", "antonym", "role"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# Each mention is compared with each, so only this many of a kind are. A table of results has more.
MOST_MENTIONS = 24


@dataclass(frozen=True, slots=True)
class Conflict:
    """A difference between two sentences, as the words that each has.

    One side is empty where only the other states a fact. `in_place` says that the two stand among
    the same words, so that one replaces the other.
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
    def words(self) -> Phrase:
        return self.tokens.phrase(self.span)

    @property
    def before(self) -> str:
        """The word before it, without the stop of an abbreviation."""
        index = self.span.start - 1
        return self.tokens.at(index - (self.tokens.at(index) == "."))

    @property
    def after(self) -> str:
        return self.tokens.at(self.span.end)


class Counterparts(NamedTuple):
    """A mention in each sentence. One is None if the other has no counterpart."""

    here: Mention | None
    there: Mention | None
    in_place: bool = False

    def one_sided(self, kind: Kind) -> Iterator[Conflict]:
        if self.here:
            yield Conflict(kind, self.here.written, "")
        if self.there:
            yield Conflict(kind, "", self.there.written)


def counterparts(left: Sequence[Mention], right: Sequence[Mention]) -> Iterator[Counterparts]:
    """Match the mentions of two sentences, and then yield those that are left over."""
    matched = match_by_neighbours((here, there) for here in left for there in right)
    yield from matched
    yield from (Counterparts(one, None) for one in left if all(one != m.here for m in matched))
    yield from (Counterparts(None, one) for one in right if all(one != m.there for m in matched))


def match_by_neighbours(options: Iterable[tuple[Mention, Mention]]) -> list[Counterparts]:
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
