"""What the search has found out about a pair."""

from sqlalchemy import (
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from db.tables.base import metadata

readings = Table(
    "readings",
    metadata,
    Column("pair_id", Integer, ForeignKey("pairs.id", ondelete="CASCADE"), primary_key=True),
    Column("cosine", Double, nullable=False),
    Column("conflicts", Integer, nullable=False),
    # That sentence 1 entails sentence 2, and the reverse. Null for a direction that was not read.
    Column("forward", Double),
    Column("backward", Double),
    Column("contradiction", Double),
    # The best estimate so far of the probability that the pair is a paraphrase.
    Column("meaning", Double, nullable=False),
    # Null until the pair has been read.
    Column("relation", Text),
    # The model that read it. A search with another model reads the pair again.
    Column("reader", Text),
    # The entailment model's hidden state, from which `evidence` learns.
    Column("state", LargeBinary),
    CheckConstraint("meaning BETWEEN 0 AND 1", name="meaning"),
)
