"""Which version of the schema a database has, and bringing it up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect

MIGRATIONS = Path(__file__).with_name("migrations")
_TRIGGERS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal",
}


class DataLoss(Exception):
    """A migration would have lost the rows, triggers or references that are named."""


def known_revisions() -> list[str]:
    """Return the versions, oldest first, from the file names, since Alembic is slow to load."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def is_text_index(name: str) -> bool:
    """Say whether a table or index is part of a full-text index, which fills itself."""
    return "_fts" in name


def holds_data(table_name: str) -> bool:
    return table_name != "alembic_version" and not is_text_index(table_name)


def inventory(connection: Connection) -> dict[str, int]:
    """Count what a migration must not lessen: each table's rows, each trigger, whole references."""
    found = dict.fromkeys(
        connection.exec_driver_sql(_TRIGGERS[connection.dialect.name]).scalars(), 1
    )
    # In one statement, since this runs after each migration.
    if tables := list(filter(holds_data, inspect(connection).get_table_names())):
        counts = ", ".join(f'(SELECT count(*) FROM "{name}")' for name in tables)
        found |= zip(tables, connection.exec_driver_sql(f"SELECT {counts}").one(), strict=True)
    if connection.dialect.name == "sqlite":
        dangling = connection.exec_driver_sql("PRAGMA foreign_key_check").first()
        found["foreign keys"] = int(not dangling)
    return found


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Migrate within the caller's transaction, so that a kill leaves the old version whole."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
