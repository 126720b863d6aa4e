"""A pair as the person who labels it sees it.

Everything that a labeller is sent about a pair is made here, from their own assignment alone. It
has no pair id and is the same for a gold pair as for any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, exists, select, union_all

from corpus.errors import NotFound
from corpus.labelling.gold import hides_sources
from corpus.labelling.members import is_open
from corpus.labelling.slots import is_leased
from corpus.language import _
from corpus.pairs.final_labels import select_pairs
from corpus.pairs.scores import pre_score
from corpus.pairs.sources import Source, context_of
from corpus.relations import Relation, Tag, flipped
from corpus.text.differences import Span, differences
from corpus.workspace import Workspace
from db.tables.labelling import assignments, label_events, practice_answers, round_items, rounds
from db.tables.pairs import pairs

Answer = Literal["yes", "no", "skip", "broken"]


@dataclass(frozen=True, slots=True)
class Task:
    ticket: str
    round: str
    practice: bool
    sentence1: str
    sentence2: str
    differences: tuple[list[Span], list[Span]] | None
    asks_relation: bool
    hint: float | None = None
    # The person's own, once they have answered. The relation is in the order shown.
    answer: Answer | None = None
    relation: Relation | None = None
    tags: list[Tag] = field(default_factory=list)
    note: str = ""
    # The guideline's version under which they answered.
    guideline: int | None = None


@dataclass(frozen=True, slots=True)
class Feedback:
    """The right answer to a practice pair, and why. The relation is in the order shown."""

    answer: Literal["yes", "no"]
    note: str
    relation: Relation | None


_OWN = (
    select_pairs(
        assignments.c.id.label("assignment_id"),
        *assignments.c["ticket", "swapped", "answer", "relation", "tags", "note"],
        *rounds.c["name", "kind", "hints", "highlight", "relations"],
        pre_score().label("score"),
    )
    .join(assignments, assignments.c.pair_id == pairs.c.id)
    .join(round_items, round_items.c.id == assignments.c.item_id)
    .join(rounds, rounds.c.id == round_items.c.round_id)
    .where(assignments.c.person_id == bindparam("person"), is_open, pairs.c.withheld.is_(None))
)
_HELD = _OWN.where(is_leased)


def held_rows(connection: Connection, person_id: int) -> list[Row[Any]]:
    """Return the pairs that someone holds, practice first, then as they were handed out."""
    # Sorted in Python, or the database would walk the person's whole history by its index.
    held = connection.execute(_HELD, {"person": person_id})
    return sorted(held, key=lambda row: (row.kind != "practice", row.assignment_id))


def task_from(row: Row[Any], guideline: int | None = None) -> Task:
    first, second = _as_shown(row, (row.sentence1, row.sentence2))
    return Task(
        ticket=row.ticket,
        round=row.name,
        practice=row.kind == "practice",
        sentence1=first,
        sentence2=second,
        differences=differences(first, second) if row.highlight else None,
        hint=round(row.score, 2) if row.hints else None,
        answer=row.answer,
        tags=row.tags or [],
        note=row.note or "",
        asks_relation=row.relations,
        relation=flipped(row.relation, row.swapped),
        guideline=guideline,
    )


def _as_shown(row: Row[Any], both: Sequence[Any]) -> Sequence[Any]:
    return both[::-1] if row.swapped else both


def own_history(
    workspace: Workspace, person_id: int, limit: int = 100, after: int | None = None
) -> tuple[list[Task], int | None]:
    """Return the answers that someone may still revise, newest first, and the next page's start."""
    event = label_events.c
    # "+ 0" makes SQLite use the index of pairs, not that of a person's thousands of events.
    followed = select(event.guideline_id).where(
        event.pair_id == pairs.c.id, event.person_id + 0 == person_id, event.round_id == rounds.c.id
    )
    followed = followed.order_by(event.id.desc()).limit(1)
    query = _OWN.where(assignments.c.answer.is_not(None), rounds.c.kind != "practice")
    query = query.add_columns(followed.scalar_subquery().label("guideline"))
    if after is not None:
        query = query.where(assignments.c.id < after)
    with workspace.read() as connection:
        newest_first = query.order_by(assignments.c.id.desc()).limit(limit + 1)
        rows = connection.execute(newest_first, {"person": person_id}).all()
    more = rows[limit - 1].assignment_id if len(rows) > limit else None
    return [task_from(row, row.guideline) for row in rows[:limit]], more


def withdrawn_tickets(workspace: Workspace, person_id: int, tickets: Sequence[str]) -> list[str]:
    """Return those of the tickets whose pair has left the corpus or been corrected."""
    if not tickets:
        return []
    own, practice = assignments.c, practice_answers.c
    good = select(own.ticket).join(pairs).where(own.ticket.in_(tickets), pairs.c.withheld.is_(None))
    shipped = select(practice.ticket).where(practice.ticket.in_(tickets))
    query = union_all(good.where(own.person_id + 0 == person_id), shipped)
    with workspace.read(snapshot=False) as connection:
        return sorted(set(tickets).difference(connection.scalars(query)))


def own_sources(workspace: Workspace, person_id: int, ticket: str) -> list[Source | None] | None:
    """Return where each sentence was published, in the order shown, unless the round hides it."""
    with workspace.read() as connection:
        query = _OWN.where(assignments.c.ticket == ticket)
        query = query.add_columns(hides_sources(rounds.c.id).label("hidden"))
        row = connection.execute(query, {"person": person_id}).first()
        practice = practice_answers.c
        shipped = exists().where(practice.ticket == ticket, practice.person_id == person_id)
        if row is None and connection.scalar(select(shipped)):
            return [None, None]
        if row is None:
            raise NotFound(_("You were not given this pair, or its round is closed."))
        return None if row.hidden else list(_as_shown(row, context_of(connection, row.id)))
