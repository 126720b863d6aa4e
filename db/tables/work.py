"""Long work: bulk writes, what they dropped, and background jobs."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text

from db.tables.base import metadata, moment, one_of, refers, serial_id

batches = Table(
    "batches",
    metadata,
    serial_id(),
    Column("stage", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("state", Text, nullable=False, index=True),
    moment("started_at"),
    moment("undone_at", nullable=True),
    one_of("state", "pending", "done", "abandoned"),
)

drops = Table(
    "drops",
    metadata,
    serial_id(),
    Column("stage", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("count", Integer, nullable=False),
    moment("at"),
)

jobs = Table(
    "jobs",
    metadata,
    serial_id(),
    Column("kind", Text, nullable=False, index=True),
    Column("params", JSON, nullable=False),
    refers("person_id", "people", nullable=True),
    Column("language", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("stage", Text, nullable=False, server_default=""),
    Column("done", Integer, nullable=False, server_default="0"),
    Column("total", Integer, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("cancel_requested", Boolean, nullable=False, default=False),
    Column("result", JSON(none_as_null=True)),
    Column("error", Text),
    moment("created_at"),
    moment("ended_at", nullable=True),
    one_of("state", "waiting", "running", "done", "failed", "cancelled"),
)
