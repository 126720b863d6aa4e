"""Putting pairs into a round's queue."""

import random
from collections.abc import Iterable, Sequence

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    and_,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    union_all,
)

from corpus.compute.parallel import chunked
from corpus.labelling.aims import forget_unused_aims, let_aims_stand_in
from corpus.labelling.eligibility import IN_OPEN_ROUNDS, outside_open_rounds
from corpus.labelling.members import is_open
from corpus.labelling.slots import is_skipped_or_flagged
from corpus.pairs.final_labels import usable, verdicts
from corpus.pairs.squares import shuffled_apart
from corpus.records import Pick
from corpus.workspace import Workspace
from corpus.workspace.batches import short_write, visible
from db.bulk import select_in
from db.item_counts import count_votes
from db.tables.labelling import assignments, round_items, rounds, rulings, standing_aims, votes
from db.tables.pairs import pairs
from db.tables.writing import prompts, writing_tasks

# The strategy on record for a pair that no model or draw chose.
LISTED = "listed"
_PAIRS_PER_WRITE = 400


def reserved_pairs() -> CompoundSelect[int]:
    """Select the ids of the pairs that no new round should pick.

    They are in an open round, or were skipped or flagged and so wait for the adjudicator, or were
    given to a writer to equalise, who could no longer label them blind.
    """
    return union_all(
        IN_OPEN_ROUNDS,
        select(assignments.c.pair_id).where(is_skipped_or_flagged),
        select(prompts.c.parent_id).join(writing_tasks).where(prompts.c.side.is_(None)),
    )


def unfinished_pairs(workspace: Workspace) -> list[Pick]:
    """Return the pairs that a closed round or an import left with only some of their labels."""
    verdict, item = verdicts().c, round_items.c
    query = (
        select(pairs.c.id, func.coalesce(item.strategy, LISTED), item.model_id)
        .outerjoin_from(pairs, round_items)
        .where(pairs.c.id.in_(select(verdict.pair_id).where(verdict.state == "open")), usable())
        .order_by(pairs.c.id, item.id.desc())
    )
    with workspace.read() as connection:
        busy = set(connection.scalars(reserved_pairs()))
        picks = {row.id: Pick(*row) for row in connection.execute(query)}
    return [pick for pair_id, pick in picks.items() if pair_id not in busy]


def queueable(connection: Connection, pair_ids: Iterable[int]) -> dict[int, tuple[int, int]]:
    """Return the pairs that a round may take, each with how many labels it has and needs."""
    ruled = exists().where(rulings.c.pair_id == pairs.c.id)
    available = (
        select(pairs.c.id, count_votes, func.max(votes.c.needed))
        .outerjoin_from(pairs, votes, (votes.c.pair_id == pairs.c.id) & visible(votes))
        .where(usable(), outside_open_rounds, ~ruled)
        .group_by(pairs.c.id)
    )
    return {
        pair_id: (labels, needed or 0)
        for pair_id, labels, needed in select_in(connection, available, pairs.c.id, pair_ids)
        if labels < (needed or 1)
    }


def add_pairs(workspace: Workspace, round_id: int, picks: Sequence[Pick]) -> int:
    """Queue those of `picks` that can still be labelled, up to the round's size; count them."""
    added = 0
    for chunk in chunked(picks, _PAIRS_PER_WRITE):
        with short_write(workspace) as connection:
            added += _add(connection, round_id, chunk)
    return added


def is_untouched(round_id: int) -> ColumnElement[bool]:
    """Filter for the items of a round that nobody has ever been given, gold pairs apart."""
    given = exists().where(assignments.c.item_id == round_items.c.id).correlate(round_items)
    return and_(round_items.c.round_id == round_id, round_items.c.answer.is_(None), ~given)


def mix_in_pairs(
    workspace: Workspace,
    round_id: int,
    picks: Sequence[Pick],
    *,
    replacing: ColumnElement[bool] | None = None,
) -> int:
    """Shuffle `picks` in among a round's untouched pairs, and count those that were added.

    They take the places of the untouched items that `replacing` selects. It is one write, so the
    queue is never empty meanwhile.
    """
    own, item = rounds.c.id == round_id, round_items.c
    with short_write(workspace) as connection:
        if replacing is not None and connection.scalar(select(is_open).where(own)):
            gone = connection.execute(delete(round_items).where(is_untouched(round_id), replacing))
            count_queued(connection, round_id, -gone.rowcount)
        added = _add(connection, round_id, picks)
        if added:
            untouched = select(*item["pair_id", "id"]).where(is_untouched(round_id))
            item_of = {pair_id: id_ for pair_id, id_ in connection.execute(untouched)}
            waiting = [item_of[one] for one in shuffled_apart(connection, item_of, random.Random())]
            first = connection.scalars(select(rounds.c.queued).where(own)).one() - len(waiting)
            connection.execute(
                round_items.update().where(item.id == bindparam("item")),
                [{"item": id_, "position": place} for place, id_ in enumerate(waiting, first)],
            )
    return added


def _add(connection: Connection, round_id: int, picks: Sequence[Pick]) -> int:
    taking = select(rounds).where(rounds.c.id == round_id, rounds.c.kind == "regular", is_open)
    round_ = connection.execute(taking).first()
    if round_ is None:
        return 0
    by_pair = {pick.pair_id: pick for pick in picks}
    available = queueable(connection, by_pair)
    chosen = [pick for pair_id, pick in by_pair.items() if pair_id in available]
    forget_unused_aims(connection, list(available))
    aimed = select(standing_aims.c.pair_id).where(standing_aims.c.pair_id.in_(available))
    has_aim, rows = set(connection.scalars(aimed)), []
    for position, pick in zip(range(round_.queued, round_.size), chosen, strict=False):
        # A pair keeps its labels from an earlier round, and needs no fewer than that one asked.
        labels, asked = available[pick.pair_id]
        needed = max(asked, round_.labels_per_pair - (pick.pair_id in has_aim))
        rows.append(
            {"pair_id": pick.pair_id, "strategy": pick.strategy, "model_id": pick.model_id}
            | {"position": position, "needed": needed, "labels": labels, "free": needed - labels}
        )
    if rows:
        connection.execute(insert(round_items).values(round_id=round_id), rows)
        count_queued(connection, round_id, len(rows))
        let_aims_stand_in(connection)
    return len(rows)


def count_queued(connection: Connection, round_id: int, change: int) -> None:
    """Add to, or take from, the number of pairs that were put into a round or written in it."""
    counted = rounds.update().values(queued=rounds.c.queued + change)
    connection.execute(counted.where(rounds.c.id == round_id))


def set_ran_short(workspace: Workspace, round_id: int, *, ran_short: bool) -> None:
    """Note whether the strategy found fewer pairs than the round lacked."""
    with workspace.write() as connection:
        connection.execute(rounds.update().filter_by(id=round_id).values(ran_short=ran_short))
