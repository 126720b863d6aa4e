"""People, their tokens, and the guidelines they follow."""

from sqlalchemy import Boolean, Column, LargeBinary, Table, Text

from db.tables.base import batch_id, metadata, moment, one_of, refers, serial_id

people = Table(
    "people",
    metadata,
    serial_id(),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    # Null until an invitation is accepted, and for people known only from imported labels.
    Column("password_hash", Text),
    Column("language", Text, nullable=False),
    Column("active", Boolean, nullable=False),
    moment("created_at"),
    batch_id(),
    one_of("role", "administrator", "adjudicator", "annotator"),
)

tokens = Table(
    "tokens",
    metadata,
    serial_id(),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("purpose", Text, nullable=False),
    refers("person_id", "people", nullable=True, index=True),
    moment("created_at"),
    moment("expires_at", nullable=True),
)

guidelines = Table(
    "guidelines",
    metadata,
    serial_id(),
    Column("text_vi", Text, nullable=False),
    Column("text_en", Text, nullable=False),
    refers("person_id", "people", nullable=True),
    moment("created_at"),
)
