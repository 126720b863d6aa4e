"""Finding the pair that a file means, where it still has a typo that was corrected since."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from corpus.pairs.storing import find_pairs, pair_key
from db.tables.pairs import corrections, pairs

Sides = tuple[int, int]


def as_corrected(connection: Connection, given: Sequence[Sides]) -> list[Sides]:
    """Return each pair's sentence ids as they are now, in the order in which they were given."""
    former = _former_sides(connection)
    met = {pair_key(*sides) for sides in given if sides in former}
    # The old wording may be a pair in its own right too.
    stored = find_pairs(connection, met)
    return [former[s] if s in former and pair_key(*s) not in stored else s for s in given]


def _former_sides(connection: Connection) -> dict[Sides, Sides]:
    """Map every earlier state of a corrected pair, either way round, to its present one."""
    sides = pairs.c["sentence1_id", "sentence2_id"]
    query = select(*corrections.c["pair_id", "old_id", "new_id"], *sides)
    query = query.join_from(corrections, pairs).order_by(corrections.c.id.desc())
    former: dict[Sides, Sides] = {}
    earliest: dict[int, Sides] = {}
    for pair_id, old, new, first, second in connection.execute(query):
        later = earliest.get(pair_id, (first, second))
        one, other = (old if side == new else side for side in later)
        earliest[pair_id] = one, other
        former |= {(one, other): (first, second), (other, one): (second, first)}
    return former
