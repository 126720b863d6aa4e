"""Reading and writing many rows quickly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

# Well below the number of parameters that either database takes in one statement.
KEYS_PER_QUERY = 5000


def insert_rows(
    connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Hand tuples straight to the driver: no Python defaults, and no JSON columns."""
    if rows:
        quote = connection.dialect.identifier_preparer.quote
        mark = "?" if connection.dialect.name == "sqlite" else "%s"
        connection.exec_driver_sql(
            f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))})"
            f" VALUES ({', '.join([mark] * len(columns))})",
            list(rows),
        )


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
