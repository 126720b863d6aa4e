"""Copying a whole database, between SQLite and PostgreSQL in either direction."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, Connection, MetaData, Table, func, insert, inspect, select, text

from db import schema
from db.bulk import insert_rows
from db.engine import Database, sqlite_url
from db.tables import metadata

ROWS_PER_STEP = 5000
_TRIGGER_FUNCTIONS = text(
    "SELECT DISTINCT CAST(CAST(tgfoid AS regproc) AS text) FROM pg_trigger"
    " WHERE NOT tgisinternal AND CAST(CAST(tgrelid AS regclass) AS text) = ANY(:tables)"
)


class NotEmpty(Exception):
    """The target holds data already."""


def copy_database(
    source: Database,
    target: Database,
    on_table: Callable[[str], object] = str,
    *,
    replace: bool = False,
) -> dict[str, int]:
    """Copy one snapshot in one transaction, at the source's version. Returns rows per table."""
    with source.read() as reader, target.write() as writer:
        if replace and schema.stored_revision(writer):
            _drop_own_tables(writer)
        if inspect(writer).get_table_names():
            raise NotEmpty
        schema.upgrade(writer, schema.stored_revision(reader) or "head")
        originals = _reflect(reader).tables
        copied = {}
        for table in _reflect(writer).sorted_tables:
            on_table(table.name)
            query = select(originals[table.name]).order_by(*originals[table.name].primary_key)
            rows = reader.execute(query.execution_options(yield_per=ROWS_PER_STEP))
            for some in rows.partitions():
                if any(isinstance(column.type, JSON) for column in table.columns):
                    writer.execute(insert(table), [row._asdict() for row in some])
                else:
                    insert_rows(writer, table, list(rows.keys()), list(map(tuple, some)))
            _continue_ids(writer, table)
            copied[table.name] = writer.scalars(select(func.count()).select_from(table)).one()
        return copied


def save_snapshot(source: Database, path: Path) -> None:
    """Write the database as it is now to a new SQLite file, while others go on writing."""
    if source.file:
        name = f"{source.file.as_uri()}?immutable=1" if source.unchanging else source.file
        with closing(sqlite3.connect(name, timeout=60, uri=source.unchanging)) as connection:
            connection.execute("VACUUM INTO ?", [str(path)])
    else:
        with closing(Database(sqlite_url(path))) as target:
            copy_database(source, target)


def load_snapshot(path: Path, target: Database) -> None:
    """Replace all that a database holds with a snapshot, in one transaction."""
    if target.file:
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(target.file)) as live:
            old.backup(live)
    else:
        with closing(Database(sqlite_url(path))) as source:
            copy_database(source, target, replace=True)


def copy_unwritable_file(file: Path, target: Path) -> None:
    """Copy a SQLite database that lies in a read-only folder, with the commits in its log."""
    if Path(f"{file}-shm").exists():  # somebody who may write can have it open
        with (
            closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(target)) as copy,
        ):
            source.backup(copy)
    else:
        for part in file.parent.glob(f"{file.name}*"):
            shutil.copyfile(part, target.with_name(part.name))


def _drop_own_tables(connection: Connection) -> None:
    """Drop Sánh's tables from PostgreSQL, with the functions that their triggers call."""
    quote = connection.dialect.identifier_preparer.quote
    found = set(inspect(connection).get_table_names()) & {*metadata.tables, "alembic_version"}
    functions = connection.scalars(_TRIGGER_FUNCTIONS, {"tables": list(found)}).all()
    connection.exec_driver_sql(f"DROP TABLE {', '.join(map(quote, found))}")
    for function in functions:
        connection.exec_driver_sql(f"DROP FUNCTION {function}")


def _reflect(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection, only=lambda name, _: schema.holds_data(name))
    for table in found.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=bool(column.nullable))
    return found


def _continue_ids(connection: Connection, table: Table) -> None:
    if connection.dialect.name == "postgresql" and "id" in table.c:
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.max(table.c.id))))
