"""Everything that a workspace's database holds, for comparing one with another."""

from sqlalchemy import select

from corpus.workspace.batches import visible
from db.tables import metadata

# What merely running a command leaves behind.
TRACES = ("batches", "drops", "jobs", "import_claims")


def contents(workspace, *, without=()):
    """The visible rows of each table that has any."""
    found = {}
    with workspace.read() as connection:
        for table in metadata.sorted_tables:
            query = select(table).order_by(*table.primary_key)
            rows = connection.execute(
                query.where(visible(table)) if "batch_id" in table.c else query
            )
            if table.name not in without and (rows := [tuple(row) for row in rows]):
                found[table.name] = rows
    return found
