"""Handing out writing tasks, and a task as its writer sees it."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, exists, insert, or_, update

from corpus.labelling.blindness import note_seen
from corpus.labelling.eligibility import TELLS_THE_LABEL, can_be_rewritten, prompts_for
from corpus.labelling.members import enrol, is_open, writing_rounds_of
from corpus.labelling.queue import MOST_HELD
from corpus.labelling.slots import LEASE_SECONDS
from corpus.labelling.tickets import new_ticket
from corpus.language import _
from corpus.pairs.final_labels import select_pairs
from corpus.pairs.squares import SQUARE, is_made_from
from corpus.records import WritingKind
from corpus.text.differences import Span
from corpus.workspace import Workspace
from corpus.writing.clauses import suggest_cut, unmatched_clauses
from corpus.writing.kinds import CHANGES, KINDS
from db.bulk import select_in
from db.tables.adjudication import case_leases
from db.tables.imports import import_claims
from db.tables.labelling import assignments, label_events, rounds
from db.tables.pairs import corrections, imported_labels, pairs
from db.tables.writing import prompts, writing_tasks
from vietnamese.changes import edit_of_both

# Open writing rounds alternate this many times each. A new kind at every pair would confuse.
_TURNS = 4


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
    # The word overlap that makes the pair a hard one. A square has its parent's, and no aim.
    overlap_under: float | None
    overlap_over: float | None
    # To equalise: the clauses without a counterpart, and the pair with the outer ones cut off.
    unmatched: tuple[list[Span], list[Span]] | None
    cut: tuple[str, str] | None
    # The writer's own sentences, once they are stored.
    written: tuple[str, str] | None = None
    # For a square: both sentences with a change that a rule has found.
    suggestion: tuple[str, str] | None = None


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
            *writing_tasks.c["ticket", "pair_id", "person_id"],
            *prompts.c["round_id", "side", "twist"],
            rounds.c.name,
            rounds.c.strategy.label("kind"),
            can_be_rewritten().label("rewritable"),
        )
        .join(prompts, prompts.c.parent_id == pairs.c.id)
        .join(writing_tasks, writing_tasks.c.prompt_id == prompts.c.id)
        .join(rounds, rounds.c.id == prompts.c.round_id)
        .where(writing_tasks.c.person_id == person_id)
    )


def starting_text(row: Row[Any]) -> tuple[str, str]:
    both = (row.sentence1, row.sentence2)
    return both if row.side is None else (both[row.side], both[row.side])


def _held(person_id: int) -> Select[*tuple[Any, ...]]:
    """Select someone's unanswered tasks that their round still wants."""
    wanted = (is_open, rounds.c.queued < rounds.c.size, can_be_rewritten())
    held = select_tasks(person_id).where(writing_tasks.c.expires_at.is_not(None), *wanted)
    return held.order_by(writing_tasks.c.id)


def take_writing(
    workspace: Workspace, person_id: int, *, count: int, have: Collection[str] = ()
) -> tuple[list[WritingTask], list[str]]:
    """Return up to `count` tasks beside the tickets in `have`, and those of `have` that are gone.

    Tasks already held come first, and their leases are renewed.
    """
    now = time.time()
    own_lease = (writing_tasks.c.person_id == person_id, writing_tasks.c.expires_at.is_not(None))
    held = _held(person_id)
    with workspace.write() as connection:
        connection.execute(
            update(writing_tasks).where(*own_lease).values(expires_at=now + LEASE_SECONDS)
        )
        tickets = [row.ticket for row in connection.execute(held)]
        wanted = min(count - sum(one not in have for one in tickets), MOST_HELD - len(tickets))
        # Open rounds take turns, so that work which is left unfinished still has both classes.
        own_rounds = writing_rounds_of(connection, person_id)
        for round_ in sorted(own_rounds, key=lambda one: _TURNS * one.queued // one.size):
            wanted -= _lease(connection, round_, person_id, wanted, now)
        rows = connection.execute(held).all()
    note_seen(workspace, person_id, [row.id for row in rows if row.kind in TELLS_THE_LABEL])
    unsent = [row for row in rows if row.ticket not in have]
    return [_task(row) for row in unsent[:count]], sorted(set(have) - {row.ticket for row in rows})


def _lease(
    connection: Connection, round_: Row[Any], person_id: int, wanted: int, now: float
) -> int:
    """Lease up to `wanted` prompts that the round lacks, and return how many.

    Other people's leases do not count towards its size, since they may never come back.
    """
    task = writing_tasks.c
    own = len(connection.execute(_held(person_id).where(rounds.c.id == round_.id)).all())
    taken = exists().where(task.prompt_id == prompts.c.id, task.expires_at > now)
    free = prompts_for(person_id, round_).where(~taken).order_by(prompts.c.id)
    room = min(wanted, round_.size - round_.queued - own)
    chosen = connection.execute(free.limit(room)).all() if room > 0 else []
    if chosen:
        enrol(connection, round_.id, [person_id])
        connection.execute(
            insert(writing_tasks).values(person_id=person_id, expires_at=now + LEASE_SECONDS),
            [{"prompt_id": prompt.id, "ticket": new_ticket()} for prompt in chosen],
        )
    return len(chosen)


def _task(row: Row[Any], written: tuple[str, str] | None = None) -> WritingTask:
    kind, start = KINDS[row.kind], starting_text(row)
    requests = [kind.instruction, *([CHANGES[row.twist]] if row.twist else [])]
    equalising = row.kind == "equalise"
    return WritingTask(
        ticket=row.ticket,
        round=row.name,
        kind=row.kind,
        sentence1=start[0],
        sentence2=start[1],
        instruction=" ".join(map(_, requests)),
        twist=row.twist,
        overlap_under=kind.overlap_under,
        overlap_over=kind.overlap_over,
        unmatched=unmatched_clauses(*start) if equalising else None,
        cut=suggest_cut(*start) if equalising else None,
        written=written,
        suggestion=edit_of_both(*start, row.twist) if row.kind == SQUARE else None,
    )


def is_in_use(pair_id: Any) -> ColumnElement[bool]:
    """Filter for a written pair that others have been given or spoken of, so it cannot change."""
    tables = (assignments, case_leases, label_events, imported_labels, import_claims, corrections)
    return or_(*(exists().where(table.c.pair_id == pair_id) for table in tables))


def withdrawn_tasks(workspace: Workspace, person_id: int, tickets: Collection[str]) -> list[str]:
    """Return those of the tickets whose text has left the corpus."""
    if not tickets:
        return []
    good = select_tasks(person_id).where(writing_tasks.c.ticket.in_(tickets), can_be_rewritten())
    with workspace.read(snapshot=False) as connection:
        return sorted(set(tickets) - {row.ticket for row in connection.execute(good)})


def revisable_tasks(workspace: Workspace, person_id: int, *, limit: int) -> list[WritingTask]:
    """Return what a person has written and may still revise, the newest first."""
    made = pairs.alias("made")
    query = select_tasks(person_id).where(
        can_be_rewritten(),
        writing_tasks.c.pair_id.is_not(None),
        ~is_in_use(writing_tasks.c.pair_id),
        or_(
            rounds.c.strategy != SQUARE,
            ~exists().where(is_made_from(pairs.c.id, made), is_in_use(made.c.id)),
        ),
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


def has_writing(workspace: Workspace, person_id: int) -> bool:
    """Say whether a writing task waits for this person."""
    with workspace.read(snapshot=False) as connection:
        unfinished = (r for r in writing_rounds_of(connection, person_id) if r.queued < r.size)
        waiting = [_held(person_id), *(prompts_for(person_id, round_) for round_ in unfinished)]
        return any(connection.execute(query.limit(1)).first() for query in waiting)
