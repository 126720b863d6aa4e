"""Someone who labels in an open round sees others' labels only on purpose, and on the record."""

import time
from dataclasses import dataclass

from sqlalchemy import insert, select, update

from corpus.accounts.people import Person
from corpus.errors import Forbidden
from corpus.labelling.members import labels_in_open_round
from corpus.language import _
from corpus.workspace import Workspace
from db.tables.people import full_views, people

FULL_VIEW_MINUTES = 30


@dataclass(frozen=True, slots=True)
class FullView:
    name: str
    place: str
    opened_at: float


def is_blind(workspace: Workspace, person: Person) -> bool:
    return labels_in_open_round(workspace, person.id)


def may_see_labels(workspace: Workspace, person: Person) -> bool:
    return not is_blind(workspace, person) or has_full_view(workspace, person)


def pass_gate(workspace: Workspace, person: Person, *, unblind_at: str | None = None) -> None:
    """Refuse someone who labels in an open round, unless they ask to look, which is recorded."""
    if may_see_labels(workspace, person):
        return
    if unblind_at is None:
        raise Forbidden(
            _(
                "You label in an open round, and this would reveal labels or scores. To see it "
                "anyway, add unblind=true to the address. That is recorded."
            )
        )
    open_full_view(workspace, person, place=unblind_at, minutes=0)


def has_full_view(workspace: Workspace, person: Person) -> bool:
    still_open = select(full_views.c.id).where(
        full_views.c.person_id == person.id, full_views.c.closes_at > time.time()
    )
    with workspace.read() as conn:
        return conn.scalar(still_open.limit(1)) is not None


def open_full_view(
    workspace: Workspace, person: Person, *, place: str, minutes: int = FULL_VIEW_MINUTES
) -> None:
    """Record that `person` chose to look. Kappa keeps the labels that they gave before."""
    now = time.time()
    with workspace.write() as conn:
        conn.execute(
            insert(full_views).values(
                person_id=person.id, place=place, opened_at=now, closes_at=now + 60 * minutes
            )
        )


def close_full_view(workspace: Workspace, person: Person) -> None:
    now = time.time()
    with workspace.write() as conn:
        conn.execute(
            update(full_views)
            .where(full_views.c.person_id == person.id, full_views.c.closes_at > now)
            .values(closes_at=now)
        )


def list_full_views(workspace: Workspace) -> list[FullView]:
    """The record, newest first."""
    listed = (
        select(people.c.name, full_views.c.place, full_views.c.opened_at)
        .join_from(full_views, people)
        .order_by(full_views.c.id.desc())
    )
    with workspace.read() as conn:
        return [FullView(*row) for row in conn.execute(listed)]
