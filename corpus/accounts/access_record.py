"""The journal of changes to accounts, so that a restore lets nobody back in."""

import time
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Row, delete, select, update

from corpus.workspace import Workspace
from corpus.workspace.journal import Journal
from db.tables.people import people, tokens


class Access(BaseModel):
    """What an account allowed at one moment."""

    noted_at: float
    role: str
    active: bool
    password_hash: str | None
    # The digests, in hexadecimal, of the tokens that were valid.
    tokens: set[str]


# By each person's `identity`.
Accounts = dict[str, Access]
ACCESS = Journal("access.json", Accounts)
# Only the columns that every format of the database has.
PEOPLE = select(*people.c["id", "created_at", "role", "active", "password_hash"])


def identity(person: Row[Any]) -> str:
    """Name a row of `people` for good. After a restore, its id alone may be somebody else's."""
    return f"{person.id}-{person.created_at!r}"


def note_access(workspace: Workspace, person_id: int) -> None:
    """Record the account as it is now. Call it once a change to it is committed."""
    with workspace.read() as connection:
        ACCESS.append(workspace, stored_access(connection, person_id))


def stored_access(connection: Connection, person_id: int | None = None) -> Accounts:
    """Read one account from a database, or all of them."""
    now = time.time()  # before the reading, so that a later change has a later time
    wanted = PEOPLE.filter_by(id=person_id) if person_id else PEOPLE
    held = connection.execute(select(tokens.c.person_id, tokens.c.digest)).all()
    return {
        identity(row): Access(
            noted_at=now,
            role=row.role,
            active=row.active,
            password_hash=row.password_hash,
            tokens={digest.hex() for holder, digest in held if holder == row.id},
        )
        for row in connection.execute(wanted)
    }


def repeat_access(
    connection: Connection, noted: list[Accounts], present: Accounts, *, since: float
) -> list[int]:
    """Bring an older database's accounts up to date, and return whom that deactivated.

    For an account that was never `noted`, the `present` database may be the older one. So that
    only takes access away.
    """
    changes = (change for accounts in noted for change in accounts.items())
    latest, deactivated = dict(sorted(changes, key=lambda change: change[1].noted_at)), []
    for row in connection.execute(PEOPLE).all():
        who, own = identity(row), update(people).where(people.c.id == row.id)
        if not (now := latest.get(who) or present.get(who)) or now.noted_at < since:
            continue
        if who in latest:
            connection.execute(own.values(now.model_dump(exclude={"noted_at", "tokens"})))
        if row.active and not now.active:
            connection.execute(own.values(active=False))
            deactivated.append(row.id)
        connection.execute(
            delete(tokens).where(
                tokens.c.person_id == row.id,
                tokens.c.created_at <= now.noted_at,
                tokens.c.digest.not_in(list(map(bytes.fromhex, now.tokens))),
            )
        )
    return deactivated
