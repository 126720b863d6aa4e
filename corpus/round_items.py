"""Putting pairs into a round's queue."""

from collections.abc import Sequence

from sqlalchemy import CompoundSelect, Connection, exists, func, insert, select, union_all

from corpus.batches import short_write, visible
from corpus.final_labels import usable
from corpus.members import is_open
from corpus.parallel import chunked
from corpus.records import Pick
from corpus.slots import was_passed
from corpus.workspace import Workspace
from db.tables.labelling import assignments, round_items, rounds, rulings, votes
from db.tables.pairs import pairs

_PAIRS_PER_WRITE = 400


def spoken_for() -> CompoundSelect[int]:
    """The ids of the pairs that no new round should pick.

    They are in an open round, or were skipped or flagged and so wait for the adjudicator.
    """
    return union_all(
        select(round_items.c.pair_id).join(rounds).where(is_open),
        select(assignments.c.pair_id).where(was_passed),
    )


def unfinished_pairs(workspace: Workspace) -> list[Pick]:
    """The pairs that closed rounds left with some of their labels, as they were picked then."""
    item = round_items.c
    labels = select(func.count()).where(votes.c.pair_id == item.pair_id).scalar_subquery()
    query = (
        select(item.pair_id, item.strategy, item.model_id)
        .join_from(round_items, rounds)
        .join(pairs)
        .where(rounds.c.closed_at.is_not(None), item.labels > 0, usable())
        .where(item.labels < item.needed, labels < item.needed)
        .where(~exists().where(rulings.c.pair_id == item.pair_id))
        .order_by(item.id)
    )
    with workspace.read() as connection:
        busy = set(connection.scalars(spoken_for()))
        picks = {row.pair_id: Pick(*row) for row in connection.execute(query)}
    return [pick for pair_id, pick in picks.items() if pair_id not in busy]


def add_pairs(workspace: Workspace, round_id: int, picks: Sequence[Pick]) -> int:
    """Queue those of `picks` that can still be labelled, up to the round's size. Counts them."""
    added = 0
    for chunk in chunked(picks, _PAIRS_PER_WRITE):
        with short_write(workspace) as connection:
            added += _add(connection, round_id, {pick.pair_id: pick for pick in chunk})
    return added


def _add(connection: Connection, round_id: int, picks: dict[int, Pick]) -> int:
    taking = select(rounds).where(rounds.c.id == round_id, rounds.c.kind == "regular", is_open)
    round_ = connection.execute(taking).first()
    if round_ is None:
        return 0
    queued = exists().where(
        round_items.c.pair_id == pairs.c.id, round_items.c.round_id == rounds.c.id, is_open
    )
    available = (
        select(pairs.c.id, func.count(votes.c.pair_id), func.max(votes.c.needed))
        .outerjoin(votes, (votes.c.pair_id == pairs.c.id) & visible(votes))
        .where(pairs.c.id.in_(picks), usable(), ~queued)
        .where(~exists().where(rulings.c.pair_id == pairs.c.id))
        .group_by(pairs.c.id)
    )
    # Labels from an earlier round stay, and so does the number that it asked for if that is more.
    places = {
        pair_id: (labels, max(needed or 0, round_.labels_per_pair))
        for pair_id, labels, needed in connection.execute(available)
        if labels < (needed or 1)
    }
    chosen = [pick for pair_id, pick in picks.items() if pair_id in places]
    rows = []
    for position, pick in zip(range(round_.queued, round_.size), chosen, strict=False):
        labels, needed = places[pick.pair_id]
        rows.append(
            {"pair_id": pick.pair_id, "strategy": pick.strategy, "model_id": pick.model_id}
            | {"position": position, "needed": needed, "labels": labels, "free": needed - labels}
        )
    if rows:
        connection.execute(insert(round_items).values(round_id=round_id), rows)
        grown = rounds.update().values(queued=round_.queued + len(rows))
        connection.execute(grown.where(rounds.c.id == round_id))
    return len(rows)
