"""Runs migrations on the connection that Sánh hands over, or on the database in alembic.ini."""

import os
from typing import Any

from alembic import context
from sqlalchemy import Connection

import db.migrations.rebuilding  # noqa: F401
from db import schema
from db.engine import Database, parse_url
from db.tables import metadata


def migrate(connection: Connection) -> None:
    before = schema.inventory(connection)

    def verify(*unused: Any, **applied: Any) -> None:
        """Fail before the commit if a migration lost something that its `removes` does not name."""
        nonlocal before
        after = schema.inventory(connection)
        removes = getattr(applied["step"].up_revision.module, "removes", ())
        if lost := [n for n in before if after.get(n, -1) < before[n] and n not in removes]:
            raise schema.DataLoss(", ".join(lost))
        before = after

    context.configure(
        connection,
        target_metadata=metadata,
        render_as_batch=True,
        transactional_ddl=True,
        include_name=lambda name, *others: not schema.is_text_index(name or ""),
        on_version_apply=verify,
    )
    context.run_migrations()


if handed_over := context.config.attributes.get("connection"):
    migrate(handed_over)
else:
    address = os.environ.get("SANH_DB") or context.config.get_main_option("sqlalchemy.url", "")
    with Database(parse_url(address)).write(foreign_keys=False) as own:
        migrate(own)
