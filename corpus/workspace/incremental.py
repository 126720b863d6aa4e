"""A query about labels, kept in memory as an array. Only pairs with new events are read again."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, func, select

from corpus.workspace import Workspace
from db.tables.labelling import label_events, standing_aims
from db.tables.work import batches

Rows = NDArray[np.void]
# For these pairs, or for all. Its columns are numbers, and the first is `pair_id`.
Query = Callable[[list[int] | None], Select[*tuple[Any, ...]]]

_MOST_CHANGES = 5000
# Labels change only by a new event, when a batch ends, or when an aim comes to stand in for one.
_VERSION = select(
    select(func.coalesce(func.max(label_events.c.id), 0)).scalar_subquery(),
    select(func.count()).where(batches.c.state != "pending").scalar_subquery()
    + select(func.count()).select_from(standing_aims).scalar_subquery(),
)


@dataclass(frozen=True)
class _Copy:
    last_event: int
    batches: int
    rows: Rows


class IncrementalQuery:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._copies: WeakKeyDictionary[Workspace, _Copy] = WeakKeyDictionary()
        self._turn = Lock()

    def rows(self, workspace: Workspace) -> Rows:
        """Return the rows, with a float for each column and NaN for null. Don't change them."""
        with self._turn, workspace.read() as connection:
            last_event, ended = connection.execute(_VERSION).one()
            old = self._copies.get(workspace)
            if not old or old.batches != ended or last_event - old.last_event > _MOST_CHANGES:
                rows = self._read(connection, None)
            elif last_event == old.last_event:
                return old.rows
            else:
                since = select(label_events.c.pair_id).where(label_events.c.id > old.last_event)
                changed = sorted(set(connection.scalars(since)))
                stale = np.isin(old.rows["pair_id"].astype(np.int64), changed)
                rows = _replaced(old.rows, stale, self._read(connection, changed))
            self._copies[workspace] = _Copy(last_event, ended, rows)
            return rows

    def _read(self, connection: Connection, pair_ids: list[int] | None) -> Rows:
        query = self._query(pair_ids)
        fields = [(str(name), np.float64) for name in query.selected_columns.keys()]  # noqa: SIM118
        result = connection.execute(query.execution_options(yield_per=10_000))
        parts = [np.array(list(map(tuple, some)), fields) for some in result.partitions()]
        return np.concatenate([np.empty(0, fields), *parts])


def _replaced(rows: Rows, stale: NDArray[np.bool_], fresh: Rows) -> Rows:
    """Replace the stale rows. Slices of plain bytes copy several times faster than named fields."""
    whole = np.dtype((np.void, rows.itemsize))
    plain, cuts = rows.view(whole), [-1, *np.flatnonzero(stale).tolist(), len(rows)]
    kept = [plain[after + 1 : before] for after, before in pairwise(cuts)]
    return np.concatenate([*kept, fresh.view(whole)]).view(rows.dtype)
