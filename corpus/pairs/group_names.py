"""The names under which files and requests ask for pairs to be kept in one group.

A name holds across imports. A bare number is usually one file's own numbering, so it names another
group in each import. That group still follows the number's earlier split, in case they are one.
"""

from collections.abc import Hashable, Iterable

from sqlalchemy import Connection, select

from corpus.pairs.groups import DisjointGroups
from corpus.records import Split
from corpus.workspace.batches import Batch
from db.bulk import select_in
from db.tables.imports import group_names
from db.tables.pairs import groups

EVERYWHERE = 0


def name_link(name: str) -> Hashable:
    return "name", name


class GroupNames:
    """Looks up the names that one step of a batch uses, and stores those that are new."""

    def __init__(self, batch: Batch, grouping: DisjointGroups, *, shares_numbers: bool) -> None:
        self._batch, self._grouping, self._shares_numbers = batch, grouping, shares_numbers
        self._names: set[str] = set()
        self._new: set[str] = set()
        self._earlier_splits: dict[str, Split] = {}

    def recall(self, connection: Connection, names: Iterable[str]) -> None:
        self._names, self._earlier_splits = set(names), {}
        self._new = set(self._names)
        query = select(*group_names.c["name", "scope"], *groups.c["root_id", "split"]).join(groups)
        query = query.order_by(group_names.c.scope)
        for name, scope, root, split in select_in(
            connection, query, group_names.c.name, self._names
        ):
            if scope == self._scope(name):
                self._grouping.recall(name_link(name), root, split)
                self._new.remove(name)
            else:
                self._earlier_splits.setdefault(name, split)

    def note_stored(self, name: str | None, group: int | None, split: Split) -> None:
        """Give a new name to the group of a pair that was stored before."""
        if name and group and not self._grouping.group_of(name_link(name)):
            self._grouping.recall(name_link(name), group, split)

    def store(self) -> None:
        rows = []
        for name in sorted(self._new):
            if group := self._grouping.group_of(name_link(name)):
                rows.append((name, self._scope(name), group))
                if name in self._earlier_splits:
                    self._grouping.prefer(group, self._earlier_splits[name])
        self._batch.insert(group_names, ("name", "scope", "group_id"), rows)
        self._grouping.forget(map(name_link, self._names))

    def _scope(self, name: str) -> int:
        return self._batch.id if name.isdecimal() and not self._shares_numbers else EVERYWHERE
