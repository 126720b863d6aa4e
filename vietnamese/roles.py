"""Two parts of a sentence that change places around a third: who did what to whom."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from vietnamese.dates import PARTS_OF_THE_DAY
from vietnamese.lexicon import WordLists
from vietnamese.tokens import Phrase, Span, Tokens

_LISTS = WordLists("grammar")
_SYMMETRIC, _MUTUAL, _PASSIVE = map(_LISTS.words, ("symmetric", "mutual", "passive"))
_ADVERBIAL = _LISTS.words("adverbial") | PARTS_OF_THE_DAY
# Each occurrence of a word is tried against each, so only this many of them are.
_MOST_REPEATS = 8
_GAP = 2


class _Tile(NamedTuple):
    """A run of words that both sentences have: where it starts in each, and its length."""

    first: int
    second: int
    size: int


def swapped_roles(first: Tokens, second: Tokens) -> list[tuple[Span, Span]]:
    """Find stretches that read X, M, Y in the first sentence and Y, M, X in the second."""
    tiles = _shared_stretches(first, second)
    in_second = sorted(tiles, key=lambda tile: tile.second)
    runs = set(zip(in_second, in_second[1:], in_second[2:], strict=False))
    found = []
    for left, middle, right in zip(tiles, tiles[1:], tiles[2:], strict=False):
        if (right, middle, left) not in runs:
            continue
        here = [Span(tile.first, tile.first + tile.size) for tile in (left, middle, right)]
        there = [Span(tile.second, tile.second + tile.size) for tile in (right, middle, left)]
        gaps = _gaps(first, here), _gaps(second, there)
        if (
            orders_roles(first.words[here[0].end : here[2].start])
            and all(len(gap) <= _GAP and "," not in gap for both in gaps for gap in both)
            and not any(word in _PASSIVE | _SYMMETRIC for both in gaps for g in both for word in g)
            and first.at(left.first) not in _ADVERBIAL | _SYMMETRIC
            and first.at(right.first) not in _ADVERBIAL | _SYMMETRIC
        ):
            found.append((Span(here[0].start, here[2].end), Span(there[0].start, there[2].end)))
    return found


def orders_roles(between: Phrase) -> bool:
    """Say whether it matters which of two things comes before these words and which after."""
    words = set(between)
    mutual = "với" in words and (len(words) == 1 or bool(words & _MUTUAL))
    return bool(between) and not mutual and not words & _SYMMETRIC and between[0].isalnum()


def _gaps(tokens: Tokens, spans: list[Span]) -> list[Phrase]:
    return [tokens.words[before.end : after.start] for before, after in pairwise(spans)]


def _shared_stretches(first: Tokens, second: Tokens) -> list[_Tile]:
    """Find shared runs of words by greedy string tiling, in the order of the first sentence."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, word in enumerate(second.words):
        if (word.isalnum() or word[:1].isdecimal()) and len(places[word]) < _MOST_REPEATS:
            places[word].append(index)
    sizes: dict[tuple[int, int], int] = {}
    for i in reversed(range(len(first.words))):
        for j in places.get(first.words[i], ()):
            sizes[i, j] = sizes.get((i + 1, j + 1), 0) + 1
    waiting = defaultdict(list)
    for place, size in sizes.items():
        waiting[size].append(place)
    tiles = []
    free_first, free_second = set(range(len(first.words))), set(range(len(second.words)))
    for size in range(max(waiting, default=0), 0, -1):
        for i, j in sorted(waiting[size]):
            free = 0
            while free < size and i + free in free_first and j + free in free_second:
                free += 1
            if free == size:
                tiles.append(_Tile(i, j, size))
                free_first.difference_update(range(i, i + size))
                free_second.difference_update(range(j, j + size))
            elif free:
                waiting[free].append((i, j))
    return sorted(tiles)
