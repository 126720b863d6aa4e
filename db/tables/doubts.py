"""Final labels that a cross-validated model has contradicted."""

from sqlalchemy import CheckConstraint, Column, Double, ForeignKey, Integer, Table

from db.tables.base import metadata, moment

doubts = Table(
    "doubts",
    metadata,
    Column("pair_id", Integer, ForeignKey("pairs.id", ondelete="CASCADE"), primary_key=True),
    # The latest probability of a paraphrase from a model that had not seen the pair's group.
    Column("score", Double, nullable=False),
    # When it was first doubted. A ruling since then has been its second look.
    moment("at"),
    CheckConstraint("score BETWEEN 0 AND 1", name="score"),
)
