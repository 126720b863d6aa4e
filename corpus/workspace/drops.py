"""Every dropped page, sentence or row is counted under a reason."""

import time
from collections.abc import Mapping

from sqlalchemy import Connection, func, insert, select

from corpus.workspace import Workspace
from db.tables.work import drops


def record_drops(
    connection: Connection, stage: str, source: str, dropped: Mapping[str, int]
) -> None:
    for reason, count in dropped.items():
        if count:
            connection.execute(
                insert(drops).values(
                    stage=stage, source=source, reason=reason, count=count, at=time.time()
                )
            )


def drop_totals(workspace: Workspace) -> dict[str, dict[str, int]]:
    """Counts by stage and reason, the largest first."""
    total = func.sum(drops.c["count"])
    query = select(drops.c.stage, drops.c.reason, total).group_by(drops.c.stage, drops.c.reason)
    totals: dict[str, dict[str, int]] = {}
    with workspace.read() as connection:
        for stage, reason, count in connection.execute(query.order_by(total.desc())):
            totals.setdefault(stage, {})[reason] = count
    return totals
