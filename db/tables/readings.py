"""What the funnel has found out about a pair."""

from sqlalchemy import CheckConstraint, Column, Double, ForeignKey, Integer, Table

from db.tables.base import metadata

readings = Table(
    "readings",
    metadata,
    Column("pair_id", Integer, ForeignKey("pairs.id", ondelete="CASCADE"), primary_key=True),
    Column("cosine", Double, nullable=False),
    Column("conflicts", Integer, nullable=False),
    # Null until the entailment model has read the pair. Forward: sentence 1 entails sentence 2.
    Column("forward", Double),
    Column("backward", Double),
    Column("contradiction", Double),
    # The best estimate so far that the two sentences say the same.
    Column("meaning", Double, nullable=False),
    CheckConstraint("meaning BETWEEN 0 AND 1", name="meaning"),
)
