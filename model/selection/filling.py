"""Opening a round on chosen pairs, and adding to it as people work through them."""

import math
from pathlib import Path
from random import Random

from sqlalchemy import Connection, delete, func, insert, select

from corpus.imports.stored import pairs_listed_in
from corpus.labelling.members import present_members
from corpus.labelling.round_items import (
    LISTED,
    mix_in_pairs,
    queueable,
    set_ran_short,
    unfinished_pairs,
)
from corpus.labelling.rounds import Round, RoundOptions, list_rounds, open_round
from corpus.pairs.squares import shuffled_apart
from corpus.records import Pick
from corpus.workspace import Workspace
from db.tables.labelling import round_items
from db.tables.models import round_choices
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.search.findings import IS_READ
from model.selection.candidates import is_free, is_written, queued_pairs, replaceable
from model.selection.choose import choose_pairs
from model.selection.strategies import DEFAULT_STRATEGY, WRITTEN, find_strategy

DEFAULT_SIZE = 500
# A round is filled so many pairs at a time, so that later ones are chosen by better scores.
SMALLEST_BATCH = 200
PAIRS_PER_MEMBER = 100
# The rest of a batch is mined, so that nobody can be sure that a pair was written.
LARGEST_WRITTEN_SHARE = 0.8
# The waiting pairs are chosen again once the search has read a quarter more, and this many.
SEARCH_GROWTH, FEWEST_NEW_READINGS = 1.25, 20


def start_round(workspace: Workspace, options: RoundOptions, *, seed: int | None = None) -> Round:
    """Open a round on its first batch: unfinished pairs, written ones, then the strategy's."""
    if options.practice:
        return open_round(workspace, options=options)
    size, strategy = options.size or DEFAULT_SIZE, options.strategy or DEFAULT_STRATEGY
    find_strategy(strategy)
    picks, read = unfinished_pairs(workspace)[:size], _pairs_read(workspace)
    first = size if strategy == "random" else min(size, _batch_size(len(options.members or ())))
    if len(picks) < first:
        picks += _next_batch(workspace, first - len(picks), strategy, seed=seed)
    pick_of = {pick.pair_id: pick for pick in picks}
    with workspace.read() as connection:
        picks = [pick_of[one] for one in shuffled_apart(connection, pick_of, Random(seed))]
    # With fewer than were asked for, the candidates have run out.
    size = size if len(picks) >= first else len(picks) or size
    options = options.model_copy(update={"size": size, "strategy": strategy})
    opened = open_round(workspace, picks, options=options)
    if strategy != "random":
        _note_choice(workspace, opened.id, read)
    return opened


def can_fill_a_round(workspace: Workspace) -> bool:
    """Say whether a new round would find any pair to take."""
    with workspace.read() as connection:
        free = connection.scalar(select(pairs.c.id).where(is_free(queued_pairs())).limit(1))
    return free is not None or bool(unfinished_pairs(workspace))


def start_listed_round(workspace: Workspace, options: RoundOptions, path: Path) -> Round:
    """Open a round on the pairs of a file, which the workspace must have."""
    ids = pairs_listed_in(workspace, path)
    with workspace.read() as connection:
        free = queueable(connection, ids)
    picks = [Pick(pair_id, LISTED) for pair_id in ids if pair_id in free][: options.size]
    Random().shuffle(picks)
    return open_round(workspace, picks, options=options.model_copy(update={"size": None}))


def rounds_running_low(workspace: Workspace) -> dict[Round, int]:
    """Return the open rounds that need more pairs now, each with how many."""
    low = {}
    for one in _unfilled(workspace):
        with workspace.read() as connection:
            batch = _batch_size(len(present_members(connection, one.id)))
        if one.untouched < batch / 2:
            low[one] = min(batch, one.size - one.queued)
    return low


def rounds_need_update(workspace: Workspace) -> bool:
    """Say whether written pairs wait for a round with room, or the search has moved on."""
    return bool(_outdated(workspace) or (_unfilled(workspace) and _written(workspace, 1)))


def top_up_rounds(workspace: Workspace) -> dict[str, int]:
    """Bring the open rounds up to date. Count the pairs `added`, and any `chosen_again`."""
    again = sum(_choose_again(workspace, one) for one in _outdated(workspace))
    added = sum(
        add_batch(workspace, one, count) for one, count in rounds_running_low(workspace).items()
    )
    for one in _unfilled(workspace):
        if written := _written(workspace, one.size - one.queued):
            added += mix_in_pairs(workspace, one.id, written)
    return {"added": added} | ({"chosen_again": again} if again else {})


def add_batch(workspace: Workspace, one: Round, count: int, *, seed: int | None = None) -> int:
    """Add up to `count` pairs to an open round, and return how many there were."""
    strategy = one.strategy or DEFAULT_STRATEGY
    picks = _next_batch(workspace, count, strategy, seed=seed, round_id=one.id)
    added = mix_in_pairs(workspace, one.id, picks)
    set_ran_short(workspace, one.id, ran_short=added < count)
    return added


def _next_batch(
    workspace: Workspace,
    count: int,
    strategy: str,
    *,
    seed: int | None,
    round_id: int | None = None,
) -> list[Pick]:
    written = _written(workspace, count)
    others = count - min(len(written), math.ceil(LARGEST_WRITTEN_SHARE * count))
    chosen = choose_pairs(workspace, others, strategy=strategy, seed=seed, round_id=round_id)
    return written[: count - len(chosen)] + chosen


def _choose_again(workspace: Workspace, one: Round) -> int:
    """Replace the pairs that nobody has been given by those that the strategy would take now."""
    read, strategy = _pairs_read(workspace), one.strategy or DEFAULT_STRATEGY
    with workspace.read() as connection:
        count = _count_replaceable(connection, one.id)
    picks = choose_pairs(workspace, count, strategy=strategy, round_id=one.id, again=True)
    chosen = mix_in_pairs(workspace, one.id, picks, replacing=replaceable(one.id))
    _note_choice(workspace, one.id, read)
    return chosen


def _outdated(workspace: Workspace) -> list[Round]:
    """Return the open rounds whose waiting pairs were chosen when the search knew much less."""
    waiting = {one.id: one for one in list_rounds(workspace, open_only=True) if one.untouched}
    if not waiting:
        return []
    choice, read = round_choices.c, _pairs_read(workspace)
    stale = select(choice.round_id).where(
        choice.round_id.in_(waiting),
        choice.pairs_read * SEARCH_GROWTH + FEWEST_NEW_READINGS <= read,
    )
    with workspace.read() as connection:
        ids = connection.scalars(stale).all()
        return [waiting[id_] for id_ in ids if _count_replaceable(connection, id_)]


def _unfilled(workspace: Workspace) -> list[Round]:
    found = list_rounds(workspace, open_only=True)
    return [
        one for one in found if one.kind == "regular" and one.strategy and one.queued < one.size
    ]


def _written(workspace: Workspace, most: int) -> list[Pick]:
    """Return the written pairs that wait to be checked, the oldest first."""
    query = select(pairs.c.id).where(is_written(), is_free(queued_pairs())).order_by(pairs.c.id)
    with workspace.read() as connection:
        return [Pick(pair_id, WRITTEN) for pair_id in connection.scalars(query.limit(most))]


def _count_replaceable(connection: Connection, round_id: int) -> int:
    counting = select(func.count()).select_from(round_items).where(replaceable(round_id))
    return connection.scalars(counting).one()


def _pairs_read(workspace: Workspace) -> int:
    with workspace.read() as connection:
        return connection.scalars(select(func.count()).select_from(readings).where(IS_READ)).one()


def _note_choice(workspace: Workspace, round_id: int, pairs_read: int) -> None:
    with workspace.write() as connection:
        connection.execute(delete(round_choices).where(round_choices.c.round_id == round_id))
        connection.execute(insert(round_choices).values(round_id=round_id, pairs_read=pairs_read))


def _batch_size(members: int) -> int:
    return max(SMALLEST_BATCH, PAIRS_PER_MEMBER * members)
