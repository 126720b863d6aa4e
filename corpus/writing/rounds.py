"""Opening a writing round, and saying when too few people are left to label what is written."""

import time
from collections.abc import Sequence

from sqlalchemy import func, insert, select

from corpus.errors import UserError
from corpus.labelling.members import enrol, present_members
from corpus.labelling.rounds import Round, RoundOptions, free_name, get_round
from corpus.language import _
from corpus.pairs.final_labels import usable
from corpus.records import WritingKind
from corpus.workspace import Workspace
from corpus.writing.prompts import NOTHING_TO_REWRITE, choose_prompts
from db.bulk import insert_rows
from db.tables.labelling import round_items, rounds
from db.tables.pairs import pairs
from db.tables.people import people
from db.tables.writing import prompts

DEFAULT_WRITING_SIZE = 100
LARGEST_WRITING_ROUND = 5000
# Spare prompts stand in for those that are skipped.
_PROMPTS_PER_PAIR = 2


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
    if size > LARGEST_WRITING_ROUND:
        raise UserError(_("Ask for 1 to {count:,} pairs.", count=LARGEST_WRITING_ROUND))
    with workspace.read() as connection:
        wanted = size * _PROMPTS_PER_PAIR
        chosen = choose_prompts(connection, kind, wanted, near_misses=near_misses, seed=seed)
    if not chosen:
        raise UserError(_(NOTHING_TO_REWRITE))
    with workspace.write() as connection:
        opened = insert(rounds).values(
            name=free_name(connection, options.name, _("Writing {number}")),
            kind="writing",
            strategy=kind,
            size=min(size, len(chosen)),
            labels_per_pair=options.labels_per_pair,
            everyone=options.members is None,
            opened_at=time.time(),
        )
        round_id = connection.scalars(opened.returning(rounds.c.id)).one()
        enrol(connection, round_id, options.members or ())
        rows = [(round_id, one.parent_id, one.side, one.twist) for one in chosen]
        insert_rows(connection, prompts, ("round_id", "parent_id", "side", "twist"), rows)
    return get_round(workspace, round_id)


def too_few_people(workspace: Workspace, round_: Round) -> list[str]:
    """Return a warning if written pairs cannot get their labels without their author."""
    with workspace.read() as connection:
        if round_.writing:
            able = select(func.count()).where(people.c.active)
            if (connection.scalar(able) or 0) > round_.labels_per_pair:
                return []
            warning = _(
                "Nobody labels a pair that they wrote, so {labels} {labels:label for each "
                "needs|labels for each need} {people} people. Invite more.",
                labels=round_.labels_per_pair,
                people=round_.labels_per_pair + 1,
            )
            return [warning]
        members = present_members(connection, round_.id)
        item = round_items.c
        stranded = connection.scalar(
            select(func.count())
            .select_from(round_items.join(pairs))
            .where(item.round_id == round_.id, item.labels < item.needed, usable())
            .where(pairs.c.author_id.in_(members), item.needed >= len(members))
        )
    warning = _(
        "Written pairs that cannot get all their labels: {count:,}. Nobody labels a pair that "
        "they wrote, and that leaves too few people. Add someone to this round.",
        count=stranded or 0,
    )
    return [warning] if stranded else []
