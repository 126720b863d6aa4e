"""Connections to SQLite or PostgreSQL: snapshots to read, and one writer at a time."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import OperationalError

from db.fifo_lock import FifoLock

WRITE_WAIT_SECONDS = 60
# SQLite's own wait backs off to 100 ms, so it would miss the short gaps that bulk writers leave.
WRITE_RETRY_SECONDS = 0.001
_DO_NOT_FLUSH = "set_config('synchronous_commit', 'off', true)"


class Held(Exception):
    """Another process holds this lock."""


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def parse_url(address: str) -> URL:
    url = make_url(address)
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    return url


class Database:
    def __init__(self, url: URL, *, unchanging: bool = False) -> None:
        """An `unchanging` SQLite file is read without a byte being written beside it."""
        self.url, self.unchanging = url, unchanging
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.writers = FifoLock()
        if self.file:
            if unchanging:
                query = {"uri": "true", "immutable": "1"}
                url = URL.create("sqlite", database=self.file.as_uri(), query=query)
            self._reader = _sqlite_engine(url, "query_only=ON")
            self._writer = _sqlite_engine(url, "busy_timeout=0", "cache_size=-8000")
            self._single_queries = self._reader
        else:
            self._reader = _postgres_engine(
                url, "REPEATABLE READ", "-c default_transaction_read_only=on"
            )
            self._writer = _postgres_engine(url, "READ COMMITTED")
            self._single_queries = self._reader.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def read(self, *, snapshot: bool = True) -> Iterator[Connection]:
        """Open a snapshot, which blocks nobody. Without `snapshot`, each query stands alone."""
        # It ends with a commit, since psycopg forgets its prepared statements at a rollback.
        with (self._reader if snapshot else self._single_queries).begin() as connection:
            if self.file and snapshot:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(
        self, *, flush: bool = True, lane: str = "write", foreign_keys: bool = True
    ) -> Iterator[Connection]:
        """Open a transaction that runs alone on either database, so what it reads stays true.

        With `flush` it outlives a power cut, and so does everything before it. On PostgreSQL, a
        `lane` of its own lets it run beside the others. A migration turns `foreign_keys` off,
        since on SQLite it rebuilds a table by dropping it, which would cascade.
        """
        with self.writers.turn(), self._writer.begin() as connection:
            if self.file:
                connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
                if not foreign_keys:
                    connection.detach()  # so that no later write gets this connection
                    connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
                _begin_immediate(connection)
            else:
                lock = f"SELECT pg_advisory_xact_lock({_lock_number(lane)})"
                connection.exec_driver_sql(lock if flush else f"{lock}, {_DO_NOT_FLUSH}")
            yield connection

    @contextmanager
    def exclusive(self, name: str) -> Iterator[None]:
        """Hold a named lock, or raise `Held`. It goes when its process dies."""
        if self.file:
            from filelock import FileLock, Timeout

            try:
                held = FileLock(self.file.with_name(f"{name}.lock")).acquire(blocking=False)
            except Timeout:
                raise Held(name) from None
            with held:
                yield
            return
        number = _lock_number(name)
        with self._writer.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            if not connection.scalar(select(func.pg_try_advisory_lock(number))):
                raise Held(name)
            try:
                yield
            finally:
                connection.execute(select(func.pg_advisory_unlock(number)))

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()


def _lock_number(name: str) -> int:
    return zlib.crc32(f"sanh {name}".encode())


def _postgres_engine(url: URL, isolation: str, *settings: str) -> Engine:
    # Compiling a query costs more than any of ours gains by it.
    options = " ".join([*url.normalized_query.get("options", ()), "-c jit=off", *settings])
    return create_engine(
        url,
        isolation_level=isolation,
        pool_size=10,
        max_overflow=35,
        pool_use_lifo=True,
        pool_recycle=600,
        connect_args={"connect_timeout": 10, "options": options},
    )


def _sqlite_engine(url: URL, *last_pragmas: str) -> Engine:
    engine = create_engine(
        url,
        pool_size=8,
        pool_use_lifo=True,
        max_overflow=-1,
        connect_args={"isolation_level": None, "timeout": WRITE_WAIT_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "foreign_keys=ON",
            "journal_size_limit=67108864",
            *last_pragmas,
        ):
            connection.execute(f"PRAGMA {pragma}")
        # SQLite has its own only from version 3.41.
        connection.create_function("unhex", 1, bytes.fromhex, deterministic=True)

    return engine


def _begin_immediate(connection: Connection) -> None:
    deadline = time.monotonic() + WRITE_WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            return
        except OperationalError as error:
            busy = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            if not busy or time.monotonic() > deadline:
                raise
            time.sleep(WRITE_RETRY_SECONDS)
