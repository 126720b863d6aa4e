"""Handing out writing tasks, and a task as its writer sees it."""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, and_, exists, func, insert, or_, select, update

from corpus.labelling.blindness import note_seen
from corpus.labelling.members import enrol, is_open, writing_rounds_of
from corpus.labelling.queue import MOST_HELD
from corpus.labelling.slots import LEASE_SECONDS
from corpus.language import _
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.pairs.final_labels import select_pairs, usable
from corpus.records import WritingKind
from corpus.text.differences import Span
from corpus.workspace import Workspace
from corpus.writing.clauses import suggest_cut, unmatched_clauses
from corpus.writing.kinds import KINDS, TWISTS
from corpus.writing.prompts import outside_open_rounds
from db.bulk import select_in
from db.tables.labelling import assignments, rounds
from db.tables.pairs import pairs
from db.tables.writing import prompts, writing_tasks

# A prompt that so many people have skipped is offered to nobody else.
MOST_SKIPS = 2
# A writer changes task after each such part of a round. Changing at every pair would confuse.
TURNS = 4


@dataclass(frozen=True, slots=True)
class WritingTask:
    ticket: str
    round: str
    kind: WritingKind
    # What to start from. To reword or twist, both are the same sentence: edit the second.
    sentence1: str
    sentence2: str
    instruction: str
    twist: str | None
    # The word overlap that makes the pair a hard one.
    overlap_under: float | None
    overlap_over: float | None
    # To equalise: the clauses without a counterpart, and the pair with the outer ones cut off.
    unmatched: tuple[list[Span], list[Span]] | None
    cut: tuple[str, str] | None
    # The writer's own sentences, once they are stored.
    written: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class WritingProgress:
    name: str
    own: int
    written: int
    size: int


def select_tasks(person_id: int) -> Select[*tuple[Any, ...]]:
    """Select a person's tasks. The columns of a pair are those of the task's parent."""
    return (
        select_pairs(
            writing_tasks.c.id.label("task_id"),
            *writing_tasks.c["ticket", "pair_id"],
            *prompts.c["round_id", "side", "twist"],
            rounds.c.name,
            rounds.c.strategy.label("kind"),
            pairs.c.withheld,
        )
        .join(prompts, prompts.c.parent_id == pairs.c.id)
        .join(writing_tasks, writing_tasks.c.prompt_id == prompts.c.id)
        .join(rounds, rounds.c.id == prompts.c.round_id)
        .where(writing_tasks.c.person_id == person_id)
    )


def starting_text(row: Row[Any]) -> tuple[str, str]:
    both = (row.sentence1, row.sentence2)
    return both if row.side is None else (both[row.side], both[row.side])


def take_writing(
    workspace: Workspace, person_id: int, *, count: int, have: Collection[str] = ()
) -> tuple[list[WritingTask], list[str]]:
    """Return up to `count` tasks beside the tickets in `have`, and those of `have` that are gone.

    Tasks already held come first, and their leases are renewed.
    """
    now = time.time()
    own_lease = and_(
        writing_tasks.c.person_id == person_id, writing_tasks.c.expires_at.is_not(None)
    )
    held = select_tasks(person_id).where(own_lease, is_open, usable())
    held = held.order_by(writing_tasks.c.id)
    with workspace.write() as connection:
        connection.execute(
            update(writing_tasks).where(own_lease).values(expires_at=now + LEASE_SECONDS)
        )
        tickets = [row.ticket for row in connection.execute(held)]
        wanted = min(count - sum(one not in have for one in tickets), MOST_HELD - len(tickets))
        # Open rounds take turns, so that work which is left unfinished still has both classes.
        own_rounds = writing_rounds_of(connection, person_id)
        for round_ in sorted(own_rounds, key=lambda one: TURNS * one.queued // one.size):
            wanted -= _lease(connection, round_, person_id, wanted, now)
        rows = connection.execute(held).all()
    # Being asked to equalise a pair tells what its label is.
    note_seen(workspace, person_id, [row.id for row in rows if row.kind == "equalise"])
    fresh = [_task(row) for row in [row for row in rows if row.ticket not in have][:count]]
    return fresh, sorted(set(have) - {row.ticket for row in rows})


def _lease(
    connection: Connection, round_: Row[Any], person_id: int, wanted: int, now: float
) -> int:
    of_prompt = writing_tasks.c.prompt_id == prompts.c.id
    taken = exists().where(
        of_prompt, or_(writing_tasks.c.pair_id.is_not(None), writing_tasks.c.expires_at > now)
    )
    in_round = select(prompts.c.id).where(prompts.c.round_id == round_.id)
    in_round = in_round.join_from(prompts, pairs).where(usable())
    busy = connection.scalar(in_round.where(taken).with_only_columns(func.count())) or 0
    skips = select(func.count()).where(of_prompt, writing_tasks.c.skipped).scalar_subquery()
    free = in_round.where(
        ~taken,
        skips < MOST_SKIPS,
        ~exists().where(of_prompt, writing_tasks.c.person_id == person_id),
    )
    if round_.strategy == "equalise":
        free = free.where(outside_open_rounds)
    room = max(0, min(wanted, round_.size - busy))
    chosen = connection.execute(free.order_by(prompts.c.id).limit(room)).all()
    if chosen:
        enrol(connection, round_.id, [person_id])
        connection.execute(
            insert(writing_tasks).values(person_id=person_id, expires_at=now + LEASE_SECONDS),
            [{"prompt_id": prompt.id, "ticket": secrets.token_hex(12)} for prompt in chosen],
        )
    return len(chosen)


def _task(row: Row[Any], written: tuple[str, str] | None = None) -> WritingTask:
    kind, start = KINDS[row.kind], starting_text(row)
    requests = [kind.instruction, *([TWISTS[row.twist].request] if row.twist else [])]
    equalising = row.kind == "equalise"
    return WritingTask(
        ticket=row.ticket,
        round=row.name,
        kind=row.kind,
        sentence1=start[0],
        sentence2=start[1],
        instruction=" ".join(map(_, requests)),
        twist=row.twist,
        overlap_under=LOW_OVERLAP if kind.intended_label else None,
        overlap_over=None if kind.intended_label else HIGH_OVERLAP,
        unmatched=unmatched_clauses(*start) if equalising else None,
        cut=suggest_cut(*start) if equalising else None,
        written=written,
    )


def was_handed_out(pair_id: Any) -> Any:
    """The filter for a written pair that someone has been given, and that can no longer change."""
    return exists().where(assignments.c.pair_id == pair_id)


def revisable_tasks(workspace: Workspace, person_id: int, *, limit: int) -> list[WritingTask]:
    """Return what a person has written and may still revise, the newest first."""
    query = select_tasks(person_id).where(
        usable(), writing_tasks.c.pair_id.is_not(None), ~was_handed_out(writing_tasks.c.pair_id)
    )
    with workspace.read() as connection:
        rows = connection.execute(query.order_by(writing_tasks.c.id.desc()).limit(limit)).all()
        own = select_in(connection, select_pairs(), pairs.c.id, [row.pair_id for row in rows])
        written = {pair.id: (pair.sentence1, pair.sentence2) for pair in own}
    return [_task(row, written[row.pair_id]) for row in rows]


def writing_progress(workspace: Workspace, person_id: int) -> list[WritingProgress]:
    with workspace.read(snapshot=False) as connection:
        return [
            WritingProgress(row.name, row.labelled or 0, row.queued, row.size)
            for row in writing_rounds_of(connection, person_id)
        ]
