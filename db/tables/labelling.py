"""Rounds, leases and labels."""

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from db.tables.base import batch_id, metadata, moment, one_of, refers, serial_id

rounds = Table(
    "rounds",
    metadata,
    serial_id(),
    Column("name", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("labels_per_pair", Integer, nullable=False),
    Column("hints", Boolean, nullable=False, default=False),
    Column("highlight", Boolean, nullable=False, default=True),
    moment("opened_at"),
    moment("closed_at", nullable=True),
    batch_id(),
    one_of("kind", "regular", "practice", "imported"),
    CheckConstraint("labels_per_pair >= 1", name="labels_per_pair"),
)

round_members = Table(
    "round_members",
    metadata,
    refers("round_id", "rounds", primary_key=True),
    refers("person_id", "people", primary_key=True),
    batch_id(),
)

round_items = Table(
    "round_items",
    metadata,
    serial_id(),
    refers("round_id", "rounds"),
    refers("pair_id", "pairs", index=True),
    Column("strategy", Text, nullable=False),
    refers("model_id", "models", nullable=True),
    batch_id(),
    UniqueConstraint("round_id", "pair_id"),
)

assignments = Table(
    "assignments",
    metadata,
    serial_id(),
    refers("item_id", "round_items"),
    refers("person_id", "people"),
    Column("swapped", Boolean, nullable=False),
    moment("expires_at"),
    UniqueConstraint("item_id", "person_id"),
)

# Append-only, which triggers enforce. `votes` and `rulings` are what these events come to.
label_events = Table(
    "label_events",
    metadata,
    serial_id(),
    Column("operation_id", Text, nullable=False),
    refers("person_id", "people"),
    refers("pair_id", "pairs", index=True),
    refers("round_id", "rounds", nullable=True),
    Column("action", Text, nullable=False),
    Column("counts_as", Text, nullable=False),
    Column("tags", JSON(none_as_null=True)),
    Column("note", Text),
    moment("at"),
    Column("seconds", Double),
    Column("swapped", Boolean, nullable=False, default=False),
    refers("guideline_id", "guidelines", nullable=True),
    Column("hint_visible", Boolean, nullable=False, default=False),
    batch_id(),
    UniqueConstraint("person_id", "operation_id"),
    one_of("action", "yes", "no", "skip", "broken", "undo"),
    one_of("counts_as", "vote", "practice", "gold", "surplus", "ruling"),
)

# Each person's standing label on a pair. Slots hold a pair to the count that its round asks.
votes = Table(
    "votes",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("person_id", "people", primary_key=True),
    refers("round_id", "rounds"),
    Column("slot", Integer, nullable=False),
    Column("needed", Integer, nullable=False),
    Column("label", Integer, nullable=False),
    # The last label before any feedback, which is the one that agreement uses.
    Column("blind_label", Integer, nullable=False),
    refers("guideline_id", "guidelines", nullable=True),
    moment("at"),
    batch_id(),
    UniqueConstraint("pair_id", "slot"),
    CheckConstraint("slot >= 0 AND slot < needed", name="slot"),
    one_of("label", 0, 1),
    one_of("blind_label", 0, 1),
    sqlite_with_rowid=False,
)

rulings = Table(
    "rulings",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("person_id", "people"),
    # Null discards the pair as broken.
    Column("label", Integer),
    refers("guideline_id", "guidelines", nullable=True),
    moment("at"),
    one_of("label", 0, 1),
)
