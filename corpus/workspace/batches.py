"""Bulk writes: many short transactions that become visible together, by one last flag.

Only one batch runs at a time, and only batches add pairs, groups and topics. So a batch may read
outside its transactions and count out ids by itself.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    delete,
    exists,
    insert,
    or_,
    select,
    tuple_,
    update,
)

from corpus.compute.parallel import chunked
from corpus.errors import Unavailable
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.drops import record_drops
from db.bulk import insert_rows
from db.engine import Held
from db.item_counts import recount_pairs
from db.tables import metadata
from db.tables.labelling import rulings, votes
from db.tables.news import occurrences
from db.tables.pairs import pairs, sentences
from db.tables.work import batches

ROWS_PER_WRITE = 1000
# Left between two transactions, so that a label that is waiting gets its turn.
GAP_SECONDS = 0.003


@dataclass
class _Pace:
    next_start: float = 0
    shared_until: float = 0


_paces: WeakKeyDictionary[Workspace, _Pace] = WeakKeyDictionary()
_PENDING = select(batches.c.id).where(batches.c.state == "pending")


def visible(table: Any) -> ColumnElement[bool]:
    """Filter out the rows of unfinished batches. Every reader of a `batch_id` table uses it."""
    return or_(table.c.batch_id.is_(None), table.c.batch_id.not_in(_PENDING))


@contextmanager
def short_write(workspace: Workspace, *, lane: str = "write") -> Iterator[Connection]:
    """Open one of many transactions in a row, leaving gaps for other writers.

    It is not for labels, since a power cut may undo the last few.
    """
    pace = _paces.setdefault(workspace, _Pace())
    time.sleep(max(0, pace.next_start - time.perf_counter()))
    asked = time.perf_counter()
    with workspace.write(flush=False, lane=lane) as connection:
        began = time.perf_counter()
        yield connection
    ended = time.perf_counter()
    if began - asked > GAP_SECONDS:
        pace.shared_until = ended + 2
    # Others are writing too: leave them two thirds of the time.
    pause = 2 * (ended - began) if ended < pace.shared_until else 0
    pace.next_start = ended + max(GAP_SECONDS, pause)


class Batch:
    def __init__(self, workspace: Workspace, batch_id: int) -> None:
        self.workspace = workspace
        self.id = batch_id
        self.dropped: Counter[str] = Counter()
        # Small changes to rows that were there before. They commit with the flag.
        self.last_steps: list[Callable[[Connection], object]] = []

    def insert(self, table: Table, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
        """Add rows under this batch's id."""
        for chunk in chunked(((*row, self.id) for row in rows), ROWS_PER_WRITE):
            with short_write(self.workspace) as connection:
                insert_rows(connection, table, [*columns, "batch_id"], chunk)


@contextmanager
def batch(
    workspace: Workspace,
    stage: str,
    source: str = "",
    *,
    details: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
    patience: float = math.inf,
) -> Iterator[Batch]:
    """Open a batch. All that is written under it appears when the block ends, or none of it."""
    with no_other_batch(workspace, progress, patience):
        with workspace.write() as connection:
            started = insert(batches).values(
                stage=stage,
                source=source,
                details=dict(details or {}),
                state="pending",
                started_at=time.time(),
            )
            current = Batch(workspace, connection.scalars(started.returning(batches.c.id)).one())
        try:
            yield current
            with workspace.write() as connection:
                for step in current.last_steps:
                    step(connection)
                record_drops(connection, stage, source, current.dropped)
                _mark(connection, current.id, "done")
        except Exception:
            # On a full disk the rows stay hidden, and the next batch clears them.
            with suppress(Unavailable):
                _abandon_pending(workspace)
            raise


@contextmanager
def no_other_batch(
    workspace: Workspace, progress: Progress = no_progress, patience: float = math.inf
) -> Iterator[None]:
    """Wait up to `patience` seconds for a running batch, and clear away what a killed one left."""
    with batch_lock(workspace, progress, patience):
        _abandon_pending(workspace)
        yield


def batch_lock(
    workspace: Workspace, progress: Progress, patience: float = math.inf
) -> AbstractContextManager[None]:
    waiting = _("Waiting for another import or mining run")
    return taking_turns(workspace, "batch", waiting, progress, patience)


@contextmanager
def taking_turns(
    workspace: Workspace, lock: str, waiting: str, progress: Progress, patience: float = math.inf
) -> Iterator[None]:
    """Hold a lock between processes, reporting the stage `waiting` while another has it."""
    deadline = time.monotonic() + patience
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(workspace.database.exclusive(lock))
                break
            except Held:
                if time.monotonic() > deadline:
                    raise Unavailable(
                        _("Another import or mining run is under way. Try again later.")
                    ) from None
                progress(waiting, 0, 0)
                time.sleep(0.2)
        yield


def _mark(connection: Connection, batch_id: int, state: str) -> None:
    connection.execute(update(batches).where(batches.c.id == batch_id).values(state=state))


def _abandon_pending(workspace: Workspace) -> None:
    with workspace.read() as connection:
        pending = connection.scalars(_PENDING).all()
    for batch_id in pending:
        tables = [t for t in reversed(metadata.sorted_tables) if "batch_id" in t.c]
        # Sentences go last, once the articles that held them have gone.
        for table in sorted(tables, key=lambda table: table is sentences):
            _remove_rows(workspace, table, batch_id)
        with workspace.write() as connection:
            _mark(connection, batch_id, "abandoned")


def _remove_rows(workspace: Workspace, table: Table, batch_id: int) -> None:
    key = list(table.primary_key)
    removal = delete(table).where(table.c.batch_id == batch_id)
    if table is sentences:
        # The crawler may have met the same sentence meanwhile.
        for user in (occurrences.c.sentence_id, pairs.c.sentence1_id, pairs.c.sentence2_id):
            removal = removal.where(~exists().where(user == sentences.c.id))
    with workspace.read() as reader:
        found = reader.execute(select(*key).where(table.c.batch_id == batch_id))
        for chunk in chunked(map(tuple, found), ROWS_PER_WRITE // 5):
            with short_write(workspace) as connection:
                # The plain test on the first column is the one that SQLite's index serves.
                firsts = [row[0] for row in chunk]
                connection.execute(removal.where(key[0].in_(firsts), tuple_(*key).in_(chunk)))
                if table in (votes, rulings):  # the queue may have counted them meanwhile
                    recount_pairs(connection, firsts)
