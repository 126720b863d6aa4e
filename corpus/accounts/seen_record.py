"""The journal of who has seen others' labels, so that a restore makes nobody blind again."""

import time
from collections.abc import Collection

from pydantic import BaseModel
from sqlalchemy import Connection, insert, select

from corpus.accounts.access_record import PEOPLE, identity
from corpus.accounts.people import lasting_identity
from corpus.workspace import Workspace
from corpus.workspace.journal import Journal
from db.bulk import Among, NotAmong, insert_rows
from db.tables.labelling import sightings
from db.tables.pairs import pairs
from db.tables.people import full_views

# Where the full view was opened, when, and when it closes.
FullView = tuple[str, float, float]


class Seen(BaseModel):
    """The pairs whose labels one person was shown, and their openings of the full view."""

    person: str
    noted_at: float
    pair_ids: list[int]
    views: list[FullView]


SEEN = Journal("seen.json", Seen)


def journal_seen(
    workspace: Workspace,
    person_id: int,
    pair_ids: Collection[int] = (),
    views: Collection[FullView] = (),
) -> None:
    """Record new rows of `sightings` or `full_views`. Call it once they are committed."""
    person = lasting_identity(workspace, person_id)
    seen = Seen(person=person, noted_at=time.time(), pair_ids=list(pair_ids), views=list(views))
    SEEN.append(workspace, seen)


def stored_seen(connection: Connection) -> list[Seen]:
    """Read all that a database says each person has seen."""
    views = select(*full_views.c["place", "opened_at", "closes_at"]).order_by(full_views.c.id)
    shown = select(sightings.c.pair_id)
    return [
        Seen(
            person=identity(row),
            noted_at=time.time(),
            pair_ids=list(connection.scalars(shown.filter_by(person_id=row.id))),
            views=list(map(tuple, connection.execute(views.filter_by(person_id=row.id)))),
        )
        for row in connection.execute(PEOPLE).all()
    ]


def repeat_seen(connection: Connection, noted: list[Seen], *, since: float) -> dict[int, set[int]]:
    """Add to an older database what was seen since. Return those pairs, by the person's id.

    Earlier entries are passed over, because a restore frees pairs' ids for other pairs.
    """
    added = {}
    for row in connection.execute(PEOPLE).all():
        own = [seen for seen in noted if seen.person == identity(row) and seen.noted_at >= since]
        known = select(sightings.c.pair_id).filter_by(person_id=row.id)
        shown = Among(pairs.c.id, {pair_id for seen in own for pair_id in seen.pair_ids})
        new = select(pairs.c.id).where(shown, NotAmong(pairs.c.id, known))
        added[row.id] = set(connection.scalars(new))
        rows = [(pair_id, row.id) for pair_id in added[row.id]]
        insert_rows(connection, sightings, ("pair_id", "person_id"), rows)
        opened = select(full_views.c.opened_at).filter_by(person_id=row.id)
        for place, opened_at, closes_at in (view for seen in own for view in seen.views):
            if opened_at not in connection.scalars(opened).all():
                view = insert(full_views).values(person_id=row.id, place=place, opened_at=opened_at)
                connection.execute(view.values(closes_at=min(closes_at, time.time())))
    return added
