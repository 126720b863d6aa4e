"""Reading and writing many rows quickly."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Dialect,
    Float,
    Row,
    Select,
    Table,
    TypeDecorator,
    bindparam,
    func,
    literal,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType, TypeEngine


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
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Return the rows of `query` whose `column` is among any number of `keys`."""
    # The keys stay out of the statement, which only the garbage collector would free.
    narrowed, keys = query.where(Among(column, bindparam("keys", type_=_List()))), list(keys)
    return connection.execute(narrowed, {"keys": keys}).all() if keys else []


class _List(TypeDecorator[list[Any]]):
    """A list in one parameter: JSON for SQLite, with bytes in hexadecimal, or else an array."""

    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: list[Any] | None, dialect: Dialect) -> object:
        return json.dumps(value, default=bytes.hex) if dialect.name == "sqlite" else value


class Among(FunctionElement[bool]):
    """`Among(column, values)` is IN for any number of values, since they take one parameter."""

    inherit_cache = True

    def __init__(
        self, column: ColumnElement[Any], values: Iterable[Any] | BindParameter[Any]
    ) -> None:
        if not isinstance(values, BindParameter):
            values = literal(list(values), _List())
        super().__init__(column, values)


@compiles(Among)
def _among(element: Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in element.clauses)
    kind = next(iter(element.clauses)).type
    if compiler.dialect.name == "sqlite":
        value = "unhex(value)" if kind.python_type is bytes else "value"
        return f"({column} IN (SELECT {value} FROM json_each({values})))"
    return f"({column} IN (SELECT unnest({values}::{kind.compile(compiler.dialect)}[])))"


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
