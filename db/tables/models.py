"""Trained models and their scores."""

from sqlalchemy import JSON, CheckConstraint, Column, Double, Integer, Table, Text, UniqueConstraint

from db.tables.base import metadata, moment, refers, serial_id

models = Table(
    "models",
    metadata,
    serial_id(),
    Column("name", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("data_hash", Text, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("seed", Integer, nullable=False),
    Column("metrics", JSON, nullable=False),
    moment("created_at"),
    UniqueConstraint("name", "version"),
)

# The last row names the model that pre-scores; the ones before are there to roll back to.
model_activations = Table(
    "model_activations", metadata, serial_id(), refers("model_id", "models"), moment("at")
)

# How many pairs the search had read when a round's waiting pairs were last chosen.
round_choices = Table(
    "round_choices",
    metadata,
    refers("round_id", "rounds", primary_key=True),
    Column("pairs_read", Integer, nullable=False),
)

scores = Table(
    "scores",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("model_id", "models", primary_key=True),
    Column("score", Double, nullable=False),
    CheckConstraint("score BETWEEN 0 AND 1", name="score"),
    sqlite_with_rowid=False,
)
