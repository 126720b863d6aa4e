"""Runs migrations on the connection that Sánh hands over, or on the database in alembic.ini."""

import os

from alembic import context
from sqlalchemy import Connection

from db.engine import Database, parse_url
from db.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=metadata, render_as_batch=True, transactional_ddl=True
    )
    context.run_migrations()


if handed_over := context.config.attributes.get("connection"):
    migrate(handed_over)
else:
    address = os.environ.get("SANH_DB") or context.config.get_main_option("sqlalchemy.url", "")
    with Database(parse_url(address)).write() as own:
        migrate(own)
