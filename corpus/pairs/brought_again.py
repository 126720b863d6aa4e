"""Stored pairs that a batch brings once more, which matters when an import is undone."""

from array import array
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, bindparam, update

from corpus.pairs.sources import SOURCE_REMOVED
from corpus.pairs.withholding import IMPORT_UNDONE, REVISED, set_withheld
from corpus.records import Origin
from corpus.workspace.batches import Batch
from db.bulk import Among
from db.tables.imports import import_claims
from db.tables.pairs import pairs

# A file may label a written pair that its author has revised since it was exported.
_BROUGHT_BACK = {"mined": [IMPORT_UNDONE], "imported": [IMPORT_UNDONE, REVISED]}


class BroughtAgain:
    """Notes the stored pairs that a batch meets, and gives back those that an undo withheld."""

    def __init__(self, batch: Batch, origin: Origin) -> None:
        self._batch, self._origin = batch, origin
        self._claimed: set[int] = set()
        self._undone = array("i")
        self._any_removed = False
        self._groups: dict[int, int | None] = {}

    def needs_a_group(self, row: Row[Any]) -> bool:
        """Say whether this row of `find_stored` comes back, and lost its group when it left."""
        comes_back = row.withheld in _BROUGHT_BACK.get(self._origin, ())
        return comes_back and row.root_id is None and row.id not in self._groups

    def regroup(self, pair_id: int, group: int | None) -> None:
        self._groups[pair_id] = group

    def note(self, found: Iterable[Row[Any]]) -> None:
        """Take note of these rows of `find_stored`. An import records its own claims."""
        claims = []
        for row in found:
            self._any_removed |= row.withheld == SOURCE_REMOVED
            if row.withheld in _BROUGHT_BACK.get(self._origin, ()):
                self._undone.append(row.id)
            elif self._origin == "mined" != row.origin and row.id not in self._claimed:
                self._claimed.add(row.id)
                claims.append((row.id, 0, "pair"))
        self._batch.insert(import_claims, ("pair_id", "position", "kind"), claims)

    def bring_back(self, connection: Connection) -> None:
        """Make usable again the pairs that had left with an import."""
        if not (self._undone or (self._any_removed and self._origin == "imported")):
            return
        if regrouped := [{"pair": id_, "group_id": one} for id_, one in self._groups.items()]:
            connection.execute(update(pairs).where(pairs.c.id == bindparam("pair")), regrouped)
        back = update(pairs).where(Among(pairs.c.id, self._undone)).values(batch_id=self._batch.id)
        connection.execute(back.values(origin="mined") if self._origin == "mined" else back)
        set_withheld(connection, self._undone, None)
