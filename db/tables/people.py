"""People, their tokens, and the guidelines they follow."""

from sqlalchemy import JSON, Boolean, CheckConstraint, Column, Integer, LargeBinary, Table, Text

from db.tables.base import batch_id, counted_id, metadata, moment, one_of, refers, serial_id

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
    Column("kind", Text, nullable=False),
    # Null in the link that creates the first administrator.
    refers("person_id", "people", nullable=True, index=True),
    Column("name", Text, nullable=False),
    moment("created_at"),
    moment("expires_at", nullable=True),
    one_of("kind", "login", "api", "link"),
    CheckConstraint("person_id IS NOT NULL OR kind = 'link'", name="holder"),
)

# Recent attempts that did not succeed. The name need not be anyone's.
login_attempts = Table(
    "login_attempts",
    metadata,
    serial_id(),
    Column("name_key", Text, nullable=False, index=True),
    Column("address", Text, nullable=False, index=True),
    moment("at"),
)

# Each time that someone who labels in an open round chose to see others' labels.
full_views = Table(
    "full_views",
    metadata,
    serial_id(),
    refers("person_id", "people", index=True),
    Column("place", Text, nullable=False),
    moment("opened_at"),
    moment("closes_at"),
)

# The id is the version.
guidelines = Table(
    "guidelines",
    metadata,
    counted_id(),
    Column("text_vi", Text, nullable=False),
    Column("text_en", Text, nullable=False),
    Column("note", Text, nullable=False),
    refers("person_id", "people", nullable=True),
    moment("created_at"),
)

guideline_drafts = Table(
    "guideline_drafts",
    metadata,
    refers("person_id", "people", primary_key=True),
    Column("texts", JSON, nullable=False),
    Column("note", Text, nullable=False),
    # The version that was current when the draft was begun.
    Column("based_on", Integer, nullable=False),
)
