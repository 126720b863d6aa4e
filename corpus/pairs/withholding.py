"""Withholding the pairs whose articles are gone, and giving them back. Their labels stay."""

from sqlalchemy import ColumnElement, Connection, and_, or_, select, update

from corpus.compute.parallel import chunked
from corpus.pairs.sources import PRESENT, SOURCE_REMOVED
from db.bulk import KEYS_PER_QUERY
from db.item_counts import recount_pairs
from db.tables.news import articles, occurrences
from db.tables.pairs import pairs

_SIDES = (pairs.c.sentence1_id, pairs.c.sentence2_id)


def review_pairs(connection: Connection, changed: ColumnElement[bool]) -> int:
    """Withhold or give back the pairs of the `changed` articles, and return how many moved.

    A pair stays while another article has the sentence, and so does an imported pair.
    """
    touched = select(occurrences.c.sentence_id).join(articles).where(changed)
    affected = update(pairs).returning(pairs.c.id)
    affected = affected.where(pairs.c.origin != "imported", or_(*(s.in_(touched) for s in _SIDES)))
    orphaned = or_(*map(_is_orphan, _SIDES))
    leaving = affected.where(pairs.c.withheld.is_(None), orphaned).values(withheld=SOURCE_REMOVED)
    back = affected.where(pairs.c.withheld == SOURCE_REMOVED, ~orphaned).values(withheld=None)
    moved = [*connection.scalars(leaving), *connection.scalars(back)]
    for some in chunked(moved, KEYS_PER_QUERY):
        recount_pairs(connection, some)
    return len(moved)


def _is_orphan(side: ColumnElement[int]) -> ColumnElement[bool]:
    seen = select(occurrences.c.article_id).where(occurrences.c.sentence_id == side)
    return and_(seen.exists(), ~seen.join(articles).where(PRESENT).exists())
