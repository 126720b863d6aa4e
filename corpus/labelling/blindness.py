"""Who may see other people's labels, and what follows from seeing them.

Someone who labels in an open round looks only on purpose, in the full view, and even then is not
shown a pair that they may still be given. Every pair whose labels anyone is shown is recorded as a
sighting, and the queue never gives them that pair.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from corpus.accounts.people import Person
from corpus.accounts.seen_record import journal_seen
from corpus.compute.parallel import chunked
from corpus.errors import Forbidden
from corpus.labelling.eligibility import is_new_to
from corpus.labelling.members import rounds_of
from corpus.labelling.slots import is_leased, release_leases
from corpus.language import N_, _
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.bulk import insert_rows
from db.item_counts import out_of_the_queue
from db.tables.labelling import assignments, round_items, sightings, votes
from db.tables.people import full_views, people

FULL_VIEW_MINUTES = 30
SEEN_FOR_GOOD = N_(
    "Once you have seen a pair's labels, you are never given that pair to label, even in a round "
    "that you join later."
)
PairRow = TypeVar("PairRow", bound=Sequence[Any])


@dataclass(frozen=True, slots=True)
class FullView:
    name: str
    place: str
    opened_at: float


def is_blind(workspace: Workspace, person: Person) -> bool:
    """Say whether someone labels in an open round, and so is kept from others' labels."""
    with workspace.read() as connection:
        return bool(rounds_of(connection, person.id))


def may_see_labels(workspace: Workspace, person: Person) -> bool:
    return not is_blind(workspace, person) or has_full_view(workspace, person)


def require_label_access(
    workspace: Workspace, person: Person, *, unblind_at: str | None = None
) -> None:
    """Refuse someone who labels in an open round, unless they ask to look, which is recorded."""
    if may_see_labels(workspace, person):
        return
    if unblind_at is None:
        raise Forbidden(
            _(
                "You label in an open round, and this would reveal labels or scores. To see it "
                "anyway, open the full view (add unblind=true to the address). That is recorded."
            )
        )
    open_full_view(workspace, person, place=unblind_at, minutes=0)


def still_to_label(connection: Connection, person_id: int) -> Select[int]:
    """Select the ids of the pairs that someone holds, or may be given in their open rounds."""
    item, own = round_items.c, assignments.c
    held = exists().where(own.item_id == item.id, own.person_id == person_id, is_leased)
    wanted = or_(item.answer.is_not(None), and_(item.labels < item.needed, ~out_of_the_queue))
    return select(item.pair_id).where(
        item.round_id.in_([row.id for row in rounds_of(connection, person_id)]),
        or_(held, and_(wanted, is_new_to(person_id))),
    )


def note_seen(workspace: Workspace, person_id: int, pair_ids: Iterable[int]) -> None:
    """Record that someone is shown these pairs' labels, and take back any that they hold."""
    noted = select(sightings.c.pair_id).where(sightings.c.person_id == person_id)
    for chunk in chunked(pair_ids, ROWS_PER_WRITE):
        among = noted.where(sightings.c.pair_id.in_(chunk))
        with workspace.read() as connection:
            if set(chunk) == set(connection.scalars(among)):
                continue
        with short_write(workspace) as connection:
            new = set(chunk).difference(connection.scalars(among))
            rows = [(pair_id, person_id) for pair_id in new]
            insert_rows(connection, sightings, ("pair_id", "person_id"), rows)
            release_leases(connection, person_id, new)
        journal_seen(workspace, person_id, new)


def seen_in_round(workspace: Workspace, round_id: int) -> dict[int, int]:
    """Count, by person's id, the round's unfinished pairs whose labels they have seen."""
    item, seen = round_items.c, sightings.c
    voted = exists().where(votes.c.pair_id == seen.pair_id, votes.c.person_id == seen.person_id)
    query = (
        select(seen.person_id, func.count())
        .where(seen.pair_id == item.pair_id, item.round_id == round_id, ~voted)
        .where(item.labels < item.needed, ~out_of_the_queue)
        .group_by(seen.person_id)
    )
    with workspace.read() as connection:
        return {person_id: count for person_id, count in connection.execute(query)}


class Disclosure:
    """Filters a table of labels for one person. The command line (None) sees it all."""

    def __init__(self, workspace: Workspace, person: Person | None) -> None:
        self._workspace, self._person = workspace, person
        self._left_out: set[int] = set()

    def rows(self, rows: Iterable[PairRow]) -> Iterator[PairRow]:
        """Drop the pairs that the person may still be given, and record the others as seen.

        Each row starts with its pair's id.
        """
        if self._person is None:
            yield from rows
            return
        with self._workspace.read() as connection:
            hidden = set(connection.scalars(still_to_label(connection, self._person.id)))
        for chunk in chunked(rows, ROWS_PER_WRITE):
            ids = {row[0] for row in chunk}
            self._left_out |= ids & hidden
            note_seen(self._workspace, self._person.id, ids - hidden)
            yield from (row for row in chunk if row[0] not in hidden)

    @property
    def left_out(self) -> int:
        return len(self._left_out)

    def warnings(self) -> list[str]:
        warning = _(
            "Pairs left out, because you may still be given them to label: {count:,}. Export again "
            "once you have labelled them, or the round is closed.",
            count=self.left_out,
        )
        return [warning] if self.left_out else []


def _is_open_view_of(person: Person) -> ColumnElement[bool]:
    return and_(full_views.c.person_id == person.id, full_views.c.closes_at > time.time())


def has_full_view(workspace: Workspace, person: Person) -> bool:
    with workspace.read() as connection:
        return bool(connection.scalar(select(exists().where(_is_open_view_of(person)))))


def open_full_view(
    workspace: Workspace, person: Person, *, place: str, minutes: int = FULL_VIEW_MINUTES
) -> None:
    """Record that `person` chose to look. Kappa keeps the labels that they gave before."""
    now = time.time()
    view = {"person_id": person.id, "place": place, "opened_at": now}
    with workspace.write() as connection:
        connection.execute(insert(full_views).values(closes_at=now + 60 * minutes, **view))
    journal_seen(workspace, person.id, views=[(place, now, now + 60 * minutes)])


def close_full_view(workspace: Workspace, person: Person) -> None:
    still_open = update(full_views).where(_is_open_view_of(person))
    with workspace.write() as connection:
        connection.execute(still_open.values(closes_at=time.time()))


def list_full_views(workspace: Workspace) -> list[FullView]:
    """Return each opening of the full view, the newest first."""
    listed = (
        select(people.c.name, full_views.c.place, full_views.c.opened_at)
        .join_from(full_views, people)
        .order_by(full_views.c.id.desc())
    )
    with workspace.read() as connection:
        return [FullView(*row) for row in connection.execute(listed)]
