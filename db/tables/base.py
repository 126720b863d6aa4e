"""The metadata, and the columns and constraints that many tables share."""

from typing import Any

from sqlalchemy import CheckConstraint, Column, Double, ForeignKey, Integer, MetaData, text

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def serial_id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def counted_id() -> Column[int]:
    """Return an id that the writer counts out itself, so that bulk inserts read nothing back."""
    return Column("id", Integer, primary_key=True, autoincrement=False)


def refers(name: str, table: str, *, nullable: bool = False, **options: Any) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=nullable, **options)


def batch_id() -> Column[int]:
    """Return the column that hides a row until its batch is done."""
    return refers("batch_id", "batches", nullable=True)


def moment(name: str, *, nullable: bool = False) -> Column[float]:
    return Column(name, Double, nullable=nullable)


def one_of(column: str, *values: str | int) -> CheckConstraint:
    return CheckConstraint(f"{column} IN ({', '.join(map(repr, values))})", name=column)


def only_where(condition: str) -> dict[str, Any]:
    """Return the options that make an index partial."""
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


def relation_beside(
    label: str, *, column: str = "relation", words: bool = False
) -> CheckConstraint:
    """Require a relation to agree with `label`, which holds 1 and 0, or with `words` yes and no."""
    yes, no = ("'yes'", "'no'") if words else (1, 0)
    others = "'first_says_more', 'second_says_more', 'both_add', 'contradiction', 'different'"
    return CheckConstraint(
        f"{column} IS NULL OR {label} IS NOT NULL AND ({label} = {yes} AND {column} IN"
        f" ('same', 'nearly_same') OR {label} = {no} AND {column} IN ({others}))",
        name=column,
    )
