"""Opening a writing round."""

from collections.abc import Sequence

from corpus.errors import UserError
from corpus.labelling.rounds import (
    Round,
    RoundOptions,
    check_size,
    free_name,
    get_round,
    insert_round,
)
from corpus.language import N_, _
from corpus.pairs.squares import SQUARE
from corpus.records import WritingKind
from corpus.workspace import Workspace
from corpus.writing.prompts import NOTHING_TO_REWRITE, choose_prompts
from db.bulk import insert_rows
from db.tables.writing import prompts

DEFAULT_WRITING_SIZE = 100
LARGEST_WRITING_ROUND = 5000
# Spare prompts stand in for those that are skipped.
_PROMPTS_PER_PAIR = 2
_NO_PARENTS = N_(
    "A square starts from a paraphrase with a final label, and none is free. Label a round and "
    "close it first."
)


def open_writing_round(
    workspace: Workspace,
    kind: WritingKind,
    options: RoundOptions,
    *,
    near_misses: Sequence[int] = (),
    seed: int | None = None,
) -> Round:
    """Open a round in which people write `options.size` pairs, or as many as there are prompts."""
    size = options.size or DEFAULT_WRITING_SIZE
    check_size(size, largest=LARGEST_WRITING_ROUND)
    with workspace.read() as connection:
        wanted = size * _PROMPTS_PER_PAIR
        chosen = choose_prompts(connection, kind, wanted, near_misses=near_misses, seed=seed)
    if not chosen:
        raise UserError(_(_NO_PARENTS if kind == SQUARE else NOTHING_TO_REWRITE))
    with workspace.write() as connection:
        round_id = insert_round(
            connection,
            free_name(connection, options.name, _("Writing {number}")),
            options.members,
            kind="writing",
            strategy=kind,
            size=min(size, len(chosen)),
            labels_per_pair=options.labels_per_pair,
        )
        rows = [(round_id, one.parent_id, one.side, one.twist) for one in chosen]
        insert_rows(connection, prompts, ("round_id", "parent_id", "side", "twist"), rows)
    return get_round(workspace, round_id)
