"""Opening a round on chosen pairs, and adding to it as people work through them."""

from pathlib import Path
from random import Random

from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.imports.changes import stored_ids
from corpus.imports.incoming import read_import
from corpus.labelling.members import present_members
from corpus.labelling.round_items import LISTED, add_pairs, queueable, unfinished_pairs
from corpus.labelling.rounds import Round, RoundOptions, list_rounds, open_round
from corpus.language import _
from corpus.records import Pick
from corpus.workspace import Workspace
from model.selection.choose import choose_pairs
from model.selection.strategies import DEFAULT_STRATEGY

DEFAULT_SIZE = 500
PRACTICE_SIZE = 20
# A round is filled so many pairs at a time, so that later ones are chosen by better scores.
SMALLEST_BATCH = 200
PAIRS_PER_MEMBER = 100


def start_round(workspace: Workspace, options: RoundOptions, *, seed: int | None = None) -> Round:
    """Pairs that lack only some of their labels come first, then the strategy's."""
    if options.practice:
        size = options.size or PRACTICE_SIZE
        return open_round(workspace, options=options.model_copy(update={"size": size}))
    size, strategy = options.size or DEFAULT_SIZE, options.strategy or DEFAULT_STRATEGY
    picks = unfinished_pairs(workspace)[:size]
    first = size if strategy == "random" else min(size, _batch_size(len(options.members or ())))
    if len(picks) < first:
        picks += choose_pairs(workspace, first - len(picks), strategy=strategy, seed=seed)
    Random(seed).shuffle(picks)
    # With fewer than were asked for, the candidates have run out.
    size = size if len(picks) >= first else len(picks) or size
    options = options.model_copy(update={"size": size, "strategy": strategy})
    return open_round(workspace, picks, options=options)


def start_listed_round(workspace: Workspace, options: RoundOptions, path: Path) -> Round:
    """On the pairs of a file, which the workspace must have."""
    entries = read_import(path, ReadOptions(label="", annotator="")).entries
    with workspace.read() as connection:
        ids = stored_ids(connection, entries)
        if 0 in ids:
            place = entries[ids.index(0)].row.place
            raise UserError(
                _("{place}: the workspace lacks this pair. Import the file first.", place=place)
            )
        free = queueable(connection, ids)
    picks = [Pick(pair_id, LISTED) for pair_id in ids if pair_id in free][: options.size]
    Random().shuffle(picks)
    return open_round(workspace, picks, options=options.model_copy(update={"size": None}))


def running_low(workspace: Workspace) -> dict[Round, int]:
    """The open rounds that need more pairs now, each with how many."""
    low = {}
    for one in list_rounds(workspace, open_only=True):
        if one.strategy and one.queued < one.size:
            with workspace.read() as connection:
                batch = _batch_size(len(present_members(connection, one.id)))
            if one.untouched < batch / 2:
                low[one] = min(batch, one.size - one.queued)
    return low


def top_up_rounds(workspace: Workspace) -> int:
    added = 0
    for one, count in running_low(workspace).items():
        strategy = one.strategy or DEFAULT_STRATEGY
        picks = choose_pairs(workspace, count, strategy=strategy, round_id=one.id)
        added += add_pairs(workspace, one.id, picks)
    return added


def _batch_size(members: int) -> int:
    return max(SMALLEST_BATCH, PAIRS_PER_MEMBER * members)
