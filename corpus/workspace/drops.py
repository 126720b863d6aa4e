"""Counting the pages, sentences and rows that were dropped, by their reason."""

import time
from collections.abc import Mapping

from sqlalchemy import Connection, delete, func, insert, select

from corpus.workspace import Workspace
from db.tables.work import batches, drops


def record_drops(
    connection: Connection, stage: str, source: str, dropped: Mapping[str, int]
) -> None:
    counted = insert(drops).values(stage=stage, source=source, at=time.time())
    if rows := [{"reason": reason, "count": n} for reason, n in dropped.items() if n]:
        connection.execute(counted, rows)


def forget_drops(connection: Connection, batch_id: int) -> None:
    """Stop counting what an import dropped, once the import itself is undone."""
    own = connection.execute(select(batches).where(batches.c.id == batch_id)).one()
    following = select(func.min(batches.c.started_at)).where(batches.c.id > batch_id)
    during = drops.c.at.between(own.started_at, connection.scalar(following) or time.time())
    connection.execute(delete(drops).where(drops.c.source == own.source, during))


def drop_totals(workspace: Workspace) -> dict[str, dict[str, int]]:
    """Return the counts by stage and reason, the largest first."""
    total = func.sum(drops.c["count"])
    query = select(drops.c.stage, drops.c.reason, total).group_by(drops.c.stage, drops.c.reason)
    # What an import found stored already is in the workspace, and so was not left out.
    query = query.where(
        ~(drops.c.stage.startswith("import") & (drops.c.reason == "already_stored"))
    )
    totals: dict[str, dict[str, int]] = {}
    with workspace.read() as connection:
        for stage, reason, count in connection.execute(query.order_by(total.desc())):
            totals.setdefault(stage, {})[reason] = count
    return totals
