"""One workspace is one folder: its database, models and settings."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from corpus.errors import Unavailable, UserError
from corpus.language import _
from db.engine import Database, Held, parse_url, sqlite_url

DATABASE_FILE = "sanh.db"
MOVED_FILE = "sanh.moved.db"
# With less room than this, a label cannot be relied on to fit.
_LEAST_FREE_BYTES = 1_000_000


class Workspace:
    """A workspace's folder and its database, which is read and written only through here."""

    def __init__(self, home: Path, database: Database) -> None:
        self.home = home
        self.database = database

    @classmethod
    def at(cls, home: Path) -> Self:
        """Return the workspace that `home` and SANH_DB name, whether or not it is there."""
        home = home.expanduser().resolve()
        address = os.environ.get("SANH_DB")
        if address:
            return cls(home, postgres_database(address))
        if (home / MOVED_FILE).exists() and not (home / DATABASE_FILE).exists():
            raise UserError(
                _(
                    "This workspace has moved to PostgreSQL. Set SANH_DB to its address. "
                    "To go back to the data as it was before the move, rename {moved} to {file}.",
                    moved=home / MOVED_FILE,
                    file=DATABASE_FILE,
                )
            )
        return cls.in_file(home)

    @classmethod
    def in_file(cls, home: Path) -> Self:
        """Return the workspace whose database is the SQLite file in `home`, whatever SANH_DB is."""
        return cls(home, Database(sqlite_url(home / DATABASE_FILE)))

    @contextmanager
    def read(self, *, snapshot: bool = True) -> Iterator[Connection]:
        with self.reporting_faults(), self.database.read(snapshot=snapshot) as connection:
            yield connection

    @contextmanager
    def write(self, *, flush: bool = True, lane: str = "write") -> Iterator[Connection]:
        """Open a transaction. Annotators wait for it, so keep it short, and never nest it."""
        with self.reporting_faults(), self.database.write(flush=flush, lane=lane) as connection:
            yield connection

    def serving(self) -> AbstractContextManager[None]:
        """Hold the server's lock, as whatever must not happen under a running server does too."""
        return self.exclusive(
            "server", _("Sánh is already running on this workspace. Stop it, then try again.")
        )

    def disk_is_full(self) -> bool:
        return self.home.exists() and shutil.disk_usage(self.home).free < _LEAST_FREE_BYTES

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def reporting_faults(self) -> Iterator[None]:
        """Turn a full disk, a lost server or a damaged file into a message."""
        try:
            yield
        except (DatabaseError, sqlite3.DatabaseError) as error:
            is_damage = type(error) in (DatabaseError, sqlite3.DatabaseError)
            if not (is_damage or isinstance(error, OperationalError | sqlite3.OperationalError)):
                raise
            if self.disk_is_full() or "disk is full" in str(error):
                raise full_disk() from error
            raise Unavailable(
                _(
                    "The database cannot be used: {cause}. Check that the disk has room and the "
                    "database can be reached, then try again. If it is damaged, run "
                    "`sanh restore`.",
                    cause=str(getattr(error, "orig", error)).strip().partition("\n")[0],
                )
            ) from error

    @contextmanager
    def exclusive(self, name: str, refusal: str) -> Iterator[None]:
        """Hold the lock called `name`, or refuse at once if another process has it."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self.database.exclusive(name))
            except Held:
                raise UserError(refusal) from None
            yield


def full_disk() -> Unavailable:
    return Unavailable(_("The disk is full, so nothing was stored. Make room, then try again."))


def postgres_database(address: str) -> Database:
    try:
        url = parse_url(address)
        if url.get_backend_name() == "postgresql":
            return Database(url)
    except (ArgumentError, ValueError):
        pass
    except ImportError:
        raise UserError(_('PostgreSQL needs its driver. Run: pip install ".[postgres]"')) from None
    raise UserError(
        _("That is not a PostgreSQL address. Write postgresql://user:password@host/database.")
    )
