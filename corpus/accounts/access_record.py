"""The record of each account's latest change, so that a restore lets nobody back in.

It lies beside the backups, because a restore often follows the loss of the database.
"""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel, TypeAdapter, ValidationError
from sqlalchemy import Connection, Row, delete, select, update

from corpus.errors import UserError
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.backup_contents import BACKUP_FOLDER
from corpus.workspace.spares import spare_folder
from db.tables.people import people, tokens

_FILE = "access.json"
_ACCOUNTS = select(*people.c["id", "created_at", "role", "active", "password_hash"])


class Access(BaseModel):
    noted_at: float
    role: str
    active: bool
    password_hash: str | None
    # The digests, in hexadecimal, of the tokens that were valid.
    tokens: set[str]


# By each person's `_identity`.
Record = dict[str, Access]
_RECORD = TypeAdapter(Record)


def note_access(workspace: Workspace, person_id: int) -> None:
    """Record the account as it is now. Call it once a change to it is committed."""
    own = workspace.home / BACKUP_FOLDER
    with FileLock(workspace.home / "access.lock"), workspace.read() as connection:
        record = noted_access(own) | present_access(connection, person_id)
        for folder in (own, spare_folder(workspace.home)):
            if folder and folder.parent.is_dir():
                with suppress(UserError), atomic_file(folder / _FILE) as draft:
                    draft.write_bytes(_RECORD.dump_json(record))


def noted_access(*folders: Path) -> Record:
    """Return the latest that the records in these folders of backups say of each account."""
    found: list[tuple[str, Access]] = []
    for folder in folders:
        with suppress(OSError, ValidationError):
            found += _RECORD.validate_json((folder / _FILE).read_bytes()).items()
    return dict(sorted(found, key=lambda entry: entry[1].noted_at))


def present_access(connection: Connection, person_id: int | None = None) -> Record:
    """Read one account from a database, or all of them."""
    wanted = _ACCOUNTS.where(people.c.id == person_id) if person_id else _ACCOUNTS
    held = connection.execute(select(tokens.c.person_id, tokens.c.digest)).all()
    return {
        _identity(row): Access(
            noted_at=time.time(),
            role=row.role,
            active=row.active,
            password_hash=row.password_hash,
            tokens={digest.hex() for holder, digest in held if holder == row.id},
        )
        for row in connection.execute(wanted)
    }


def repeat_changes(connection: Connection, record: Record, *, since: float) -> list[int]:
    """Bring an older database's accounts up to date, and return whom that deactivated."""
    deactivated = []
    for row in connection.execute(_ACCOUNTS).all():
        if (now := record.get(_identity(row))) and now.noted_at >= since:
            changes = now.model_dump(include={"role", "active", "password_hash"})
            connection.execute(update(people).where(people.c.id == row.id).values(changes))
            connection.execute(
                delete(tokens).where(
                    tokens.c.person_id == row.id,
                    tokens.c.created_at <= now.noted_at,
                    tokens.c.digest.not_in(list(map(bytes.fromhex, now.tokens))),
                )
            )
            if row.active and not now.active:
                deactivated.append(row.id)
    return deactivated


def _identity(row: Row[Any]) -> str:
    # After a restore, an id alone may be somebody else's.
    return f"{row.id}-{row.created_at!r}"
