"""Squares: a paraphrase (A, B), its edit (A′, B′), and the two crossed pairs, which are none."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from random import Random

from sqlalchemy import ColumnElement, Connection, FromClause, and_, case, exists, select

from corpus.records import Pair
from db.bulk import select_in
from db.tables.pairs import pairs
from vietnamese.spelling import sentence_key

SQUARE = "square"
NEW_PAIRS = 3


def is_made_from(
    parent_id: ColumnElement[int] | int, made: FromClause = pairs
) -> ColumnElement[bool]:
    """Filter for the three new pairs of a parent's square. A parent has one square at most."""
    column = made.c
    return and_(column.parent_id == parent_id, column.kind == SQUARE, column.withheld.is_(None))


def square_of_pair() -> ColumnElement[int]:
    """Return a column with the id of the parent, for all four pairs of a square."""
    is_parent = exists().where(is_made_from(pairs.c.id, pairs.alias("made"))).correlate(pairs)
    return case((pairs.c.kind == SQUARE, pairs.c.parent_id), (is_parent, pairs.c.id))


def shuffled_apart(connection: Connection, pair_ids: Collection[int], chance: Random) -> list[int]:
    """Shuffle pairs so that those of one square lie a third of the whole apart.

    Side by side, they would show an annotator what was edited. Where one of the three is missing,
    it may just have been shown, so it is the first third that stays free.
    """
    place = {pair_id: chance.random() for pair_id in pair_ids}
    made = select(*pairs.c["id", "parent_id"]).where(pairs.c.kind == SQUARE)
    squares = defaultdict(list)
    for pair_id, parent_id in select_in(connection, made, pairs.c.id, place):
        squares[parent_id].append(pair_id)
    for members in squares.values():
        within = chance.random()
        for turn, pair_id in enumerate(sorted(members, key=place.__getitem__)):
            place[pair_id] = (NEW_PAIRS - 1 - turn + within) / NEW_PAIRS
    return sorted(place, key=place.__getitem__)


def whole_squares(labelled: Sequence[Pair]) -> list[tuple[int, int, int, int]]:
    """Return the positions of each four pairs whose labels make a square, the paraphrases first.

    They are known by their sentences, so a file needs no column for them.
    """
    partners: dict[tuple[bytes, int | None], dict[bytes, int]] = defaultdict(dict)
    keys = [(sentence_key(pair.sentence1), sentence_key(pair.sentence2)) for pair in labelled]
    for place, ((one, other), pair) in enumerate(zip(keys, labelled, strict=True)):
        partners[one, pair.label][other] = partners[other, pair.label][one] = place
    found, used = [], set[int]()
    for place, (first, second) in enumerate(keys):
        if labelled[place].label != 1:
            continue
        for new_second, crossed in partners[first, 0].items():
            for new_first in sorted(partners[new_second, 1].keys() & partners[second, 0].keys()):
                square = (
                    place,
                    partners[new_second, 1][new_first],
                    crossed,
                    partners[second, 0][new_first],
                )
                if len(set(square) - used) == 4:
                    used.update(square)
                    found.append(square)
    return found
