"""Withholding pairs from rounds and exports, and giving them back. Their labels stay.

Everything here runs in the caller's transaction, beside the change that calls for it, while the
caller holds `no_other_batch`. So an interruption cannot leave a pair without its source.
"""

import time
from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, Connection, case, exists, func, or_, select, true, update

from corpus.pairs.sentences import IS_ERASED
from corpus.pairs.sources import EXCLUDED, PRESENT, SOURCE_REMOVED
from corpus.workspace.batches import visible
from db.bulk import Among, select_in
from db.item_counts import recount_pairs
from db.tables.imports import import_claims
from db.tables.labelling import round_items, rounds
from db.tables.news import article_imports, articles, occurrences
from db.tables.pairs import pairs, sentences
from db.tables.work import batches

IMPORT_UNDONE = "import_undone"
JOINS_TWO_SPLITS = "joins_two_splits"
# An earlier version of a written pair.
REVISED = "revised"
SIDES = (pairs.c.sentence1_id, pairs.c.sentence2_id)
# The stage of the batches that import pairs and labels, and those of them that were not undone.
IMPORT_STAGE = "import_pairs"
STANDING_IMPORTS = select(batches.c.id).filter_by(stage=IMPORT_STAGE, undone_at=None)
_OWN = pairs.c.origin != "imported"
_CLAIMED = select(import_claims.c.pair_id).where(import_claims.c.batch_id.in_(STANDING_IMPORTS))


def pairs_to_move(connection: Connection) -> tuple[set[int], set[int]]:
    """Return the pairs that have lost their source, and the withheld ones that have it back.

    A pair stays while another article has the sentence, and so does an imported pair. A pair that
    was rewritten from another goes and comes with that one.
    """
    withheld = select(pairs.c.id, pairs.c.withheld).where(pairs.c.withheld != JOINS_TWO_SPLITS)
    reasons = {pair_id: reason for pair_id, reason in connection.execute(withheld)}
    gone = pairs_with(connection, orphans(connection, ~PRESENT))
    # A file that also brought a mined pair keeps it when its articles were only retracted.
    if claimed := set(connection.scalars(_CLAIMED.where(Among(import_claims.c.pair_id, gone)))):
        forbidden = or_(articles.c.taken_down_at.is_not(None), EXCLUDED)
        gone -= claimed - pairs_with(connection, orphans(connection, forbidden))
    erased = connection.scalars(select(sentences.c.id).where(IS_ERASED)).all()
    gone |= pairs_with(connection, erased, true())
    undone = {pair_id for pair_id, reason in reasons.items() if reason == IMPORT_UNDONE}
    gone |= descendants(connection, gone | undone)
    removed = {pair_id for pair_id, reason in reasons.items() if reason == SOURCE_REMOVED}
    return gone - reasons.keys(), removed - gone


def move_pairs(connection: Connection, leaving: Collection[int], back: Collection[int]) -> None:
    _mark(connection, leaving, SOURCE_REMOVED)
    _mark(connection, back, None)


def review_pairs(connection: Connection) -> set[int]:
    """Withhold and give back pairs as their sources now demand, and return those that moved."""
    leaving, back = pairs_to_move(connection)
    move_pairs(connection, leaving, back)
    return leaving | back


def set_withheld(connection: Connection, pair_ids: Collection[int], reason: str | None) -> None:
    """Withhold pairs for another reason than their source, or give them back with None."""
    _mark(connection, pair_ids, reason)
    review_pairs(connection)


def retract_articles(connection: Connection, batch_id: int) -> tuple[int, set[int]]:
    """Retract the articles that only this import brought. Return their number and their pairs."""
    standing = select(batches.c.id).where(batches.c.undone_at.is_(None), batches.c.id != batch_id)
    again = exists().where(article_imports.c.article_id == articles.c.id)
    only_by_it = select(articles.c.id, articles.c.key).where(
        or_(articles.c.batch_id == batch_id, again.where(article_imports.c.batch_id == batch_id)),
        # A crawled article has no batch.
        articles.c.batch_id.is_not(None),
        articles.c.batch_id.not_in(standing),
        ~again.where(article_imports.c.batch_id.in_(standing)),
        articles.c.retracted_at.is_(None),
        articles.c.taken_down_at.is_(None),
    )
    found = connection.execute(only_by_it).all()
    for article_id, key in found:
        # Lengthening the key frees the address, so that a mended file can bring the article anew.
        change = update(articles).values(retracted_at=time.time(), key=key + article_id.to_bytes(4))
        connection.execute(change.where(articles.c.id == article_id))
    return len(found), review_pairs(connection)


def orphans(connection: Connection, removed: ColumnElement[bool]) -> set[int]:
    """Return the sentences that were seen in the `removed` articles and in no other."""
    removed_ids = set(connection.scalars(select(articles.c.id).where(visible(articles), removed)))
    article, sentence = occurrences.c.article_id, occurrences.c.sentence_id
    seen = set(connection.scalars(select(sentence).where(Among(article, removed_ids))))
    places = select_in(connection, select(sentence, article), sentence, seen)
    return seen - {id_ for id_, article_id in places if article_id not in removed_ids}


def pairs_with(
    connection: Connection, sentence_ids: Collection[int], among: ColumnElement[bool] = _OWN
) -> set[int]:
    """Return the pairs that have one of these sentences, by default except imported ones."""
    query = select(pairs.c.id).where(among)
    return {row.id for side in SIDES for row in select_in(connection, query, side, sentence_ids)}


def descendants(connection: Connection, pair_ids: Iterable[int]) -> set[int]:
    """Return the pairs that were rewritten from these, at any remove."""
    rewritten = select(pairs.c.id, pairs.c.parent_id).where(pairs.c.parent_id.is_not(None))
    found, parents = set(), set(pair_ids)
    # A parent is always older than its children.
    for pair_id, parent_id in connection.execute(rewritten.order_by(pairs.c.id)):
        if parent_id in parents or parent_id in found:
            found.add(pair_id)
    return found


def _mark(connection: Connection, pair_ids: Collection[int], reason: str | None) -> None:
    if not pair_ids:
        return
    # A pair without a group goes back to being withheld for that.
    value = reason or case((pairs.c.group_id.is_(None), JOINS_TWO_SPLITS))
    connection.execute(update(pairs).where(Among(pairs.c.id, pair_ids)).values(withheld=value))
    recount_pairs(connection, pair_ids)
    _recount_places(connection)


def _recount_places(connection: Connection) -> None:
    """Free the places of withheld pairs that lack labels, so that a round still reaches its size.

    A round on listed pairs has no strategy to fill them, so its size follows its pairs.
    """
    item = round_items.c
    queued = (
        select(func.count())
        .join_from(round_items, pairs)
        .where(item.round_id == rounds.c.id, item.answer.is_(None))
        .where(or_(pairs.c.withheld.is_(None), item.labels >= item.needed))
        .scalar_subquery()
    )
    size = case(
        (rounds.c.strategy.is_(None), rounds.c.size + queued - rounds.c.queued),
        (queued > rounds.c.size, queued),
        else_=rounds.c.size,
    )
    open_rounds = update(rounds).where(rounds.c.kind == "regular", rounds.c.closed_at.is_(None))
    connection.execute(open_rounds.values(queued=queued, size=size))
