"""Writing rounds: what is to be rewritten, who holds it, and what they sent."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text, UniqueConstraint, false

from db.tables.base import metadata, moment, one_of, refers, serial_id

# A pair to edit, or one of its sentences. They are handed out in the order of their ids.
prompts = Table(
    "prompts",
    metadata,
    serial_id(),
    refers("round_id", "rounds", index=True),
    refers("parent_id", "pairs", index=True),
    # Which sentence of the parent, counted from 0. Null where both are edited.
    Column("side", Integer),
    # What a twist should change.
    Column("twist", Text),
    one_of("side", 0, 1),
)

writing_tasks = Table(
    "writing_tasks",
    metadata,
    serial_id(),
    Column("ticket", Text, nullable=False, unique=True),
    refers("prompt_id", "prompts"),
    refers("person_id", "people", index=True),
    # Null once the task has been answered. An expired lease keeps its time.
    moment("expires_at", nullable=True),
    Column("skipped", Boolean, nullable=False, server_default=false()),
    # The latest version of what was written.
    refers("pair_id", "pairs", nullable=True),
    UniqueConstraint("prompt_id", "person_id"),
)

# Every answer that was stored, so that sending it again changes nothing.
writing_events = Table(
    "writing_events",
    metadata,
    serial_id(),
    Column("operation_id", Text, nullable=False),
    refers("person_id", "people"),
    refers("task_id", "writing_tasks", index=True),
    # Null for a skip.
    refers("pair_id", "pairs", nullable=True),
    Column("seconds", Double),
    moment("at"),
    UniqueConstraint("person_id", "operation_id"),
)
