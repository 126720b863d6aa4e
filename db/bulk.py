"""Reading and writing many rows quickly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Float, Row, Select, Table, bindparam, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import TypeEngine

# Well below the number of parameters that either database takes in one statement.
KEYS_PER_QUERY = 5000


def insert_rows(
    connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Hand tuples straight to the driver: no Python defaults, and no JSON columns."""
    if not rows:
        return
    quote = connection.dialect.identifier_preparer.quote
    into = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))})"
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"{into} VALUES ({', '.join('?' * len(columns))})", list(rows))
        return
    # PostgreSQL takes an array for each column several times as fast as a statement for each row.
    types = [table.c[name].type for name in columns]
    arrays = ", ".join(f"%b::{one.compile(connection.dialect)}[]" for one in types)
    values = tuple(map(_as_array, types, zip(*rows, strict=True)))
    connection.exec_driver_sql(f"{into} SELECT * FROM unnest({arrays})", values)


def _as_array(column_type: TypeEngine[Any], values: Sequence[Any]) -> list[Any]:
    if isinstance(column_type, Float):  # the driver refuses a list with both 1 and 0.5
        return [None if value is None else float(value) for value in values]
    return list(values)


def next_id(connection: Connection, table: Table) -> int:
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1


def select_in(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[Any],
    keys: Iterable[Any],
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows of `query` whose `column` is among any number of `keys`."""
    narrowed = query.where(column.in_(bindparam("keys", expanding=True)))
    remaining = iter(keys)
    while some := list(islice(remaining, KEYS_PER_QUERY)):
        yield from connection.execute(narrowed, {"keys": some}).all()


class NotAmong(FunctionElement[bool]):
    """`NotAmong(column, query)` is NOT IN, spelt as each database runs it in linear time."""

    inherit_cache = True

    def __init__(self, column: ColumnElement[int], query: Select[int]) -> None:
        super().__init__(column, query.scalar_subquery())


@compiles(NotAmong)
def _not_among(element: NotAmong, compiler: SQLCompiler, **options: Any) -> str:
    column, query = (compiler.process(part, **options) for part in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({column} NOT IN {query})"
    return f"NOT EXISTS (SELECT 1 FROM {query} AS among (id) WHERE among.id = {column})"
