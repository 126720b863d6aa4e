"""Makes Alembic's `batch_alter_table` keep all that belongs to a SQLite table.

SQLite changes a constraint or a column only by copying the table and dropping the old one.
PostgreSQL changes the table in place, and needs none of this.
"""

from typing import Any

from alembic.ddl.sqlite import SQLiteImpl
from alembic.operations.batch import ApplyBatchImpl
from sqlalchemy import Table, text

_ATTACHED = text(
    "SELECT name, sql FROM sqlite_master"
    " WHERE tbl_name = :table AND type IN ('trigger', 'index') AND sql IS NOT NULL"
)


class RebuildingSQLite(SQLiteImpl):
    """Takes the place of Alembic's own class for SQLite, merely by being imported."""

    __dialect__ = "sqlite"
    _to_create_again: list[str] | None = None

    def prep_table_for_batch(self, batch_impl: ApplyBatchImpl, table: Table) -> None:
        """Note the triggers and the indexes on expressions, which Alembic does not see."""
        assert self.connection is not None
        seen = {index.name for index in table.indexes}
        attached = self.connection.execute(_ATTACHED, {"table": table.name})
        self._to_create_again = [sql for name, sql in attached if name not in seen]
        # Otherwise another table's trigger that reads this one makes the renaming fail.
        self.connection.exec_driver_sql("PRAGMA legacy_alter_table=ON")

    def rename_table(self, *names: Any, **options: Any) -> None:
        """Give the copy its name, and then what the old table had."""
        assert self.connection is not None
        super().rename_table(*names, **options)
        if self._to_create_again is not None:
            for statement in ("PRAGMA legacy_alter_table=OFF", *self._to_create_again):
                self.connection.exec_driver_sql(statement)
            self._to_create_again = None
