"""How each writer is doing: their pace, and how often the others confirm what they meant."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import Any

from sqlalchemy import Row, func, select

from corpus.pairs.bands import is_hard
from corpus.pairs.final_labels import verdicts
from corpus.records import WritingKind
from corpus.workspace import Workspace
from corpus.writing.kinds import KINDS
from db.tables.labelling import rounds
from db.tables.pairs import pairs
from db.tables.people import people
from db.tables.writing import prompts, writing_events, writing_tasks


@dataclass(frozen=True, slots=True)
class WriterRecord:
    name: str
    kind: WritingKind
    written: int
    skipped: int
    # The median time for a pair, revisions included.
    seconds: float | None
    # Those with a final label; of these, those whose label is the intended one; of these, the hard.
    labelled: int
    confirmed: int
    hard: int


def writer_records(workspace: Workspace) -> list[WriterRecord]:
    """Return a record for each writer and kind of task."""
    task = writing_tasks.c
    verdict = verdicts(select(task.pair_id))
    spent = select(func.sum(writing_events.c.seconds)).where(writing_events.c.task_id == task.id)
    query = (
        select(people.c.name, rounds.c.strategy, task.pair_id, pairs.c.wor, verdict.c.label)
        .add_columns(spent.scalar_subquery().label("seconds"))
        .join_from(writing_tasks, people)
        .join(prompts, prompts.c.id == task.prompt_id)
        .join(rounds, rounds.c.id == prompts.c.round_id)
        .outerjoin(pairs, pairs.c.id == task.pair_id)
        .outerjoin(verdict, verdict.c.pair_id == task.pair_id)
        .where(task.expires_at.is_(None))
        .order_by(people.c.id, rounds.c.strategy)
    )
    answered = defaultdict(list)
    with workspace.read() as connection:
        for row in connection.execute(query):
            answered[row.name, row.strategy].append(row)
    return [_record(name, kind, rows) for (name, kind), rows in answered.items()]


def _record(name: str, kind: WritingKind, rows: list[Row[Any]]) -> WriterRecord:
    written = [row for row in rows if row.pair_id]
    times = [row.seconds for row in written if row.seconds]
    confirmed = [row for row in written if row.label == KINDS[kind].intended_label]
    return WriterRecord(
        name=name,
        kind=kind,
        written=len(written),
        skipped=len(rows) - len(written),
        seconds=median(times) if times else None,
        labelled=sum(row.label is not None for row in written),
        confirmed=len(confirmed),
        hard=sum(is_hard(r.wor, r.label) for r in confirmed),
    )
