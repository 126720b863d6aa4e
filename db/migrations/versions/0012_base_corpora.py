"""Record which pairs belong to a base corpus, and their published labels."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

AGREES = (
    "relation IS NULL OR label IS NOT NULL AND (label = 1 AND relation IN ('same', 'nearly_same')"
    " OR label = 0 AND relation IN ('first_says_more', 'second_says_more', 'both_add',"
    " 'contradiction', 'different'))"
)


def upgrade() -> None:
    op.create_table(
        "base_pairs",
        sa.Column("pair_id", sa.Integer(), sa.ForeignKey("pairs.id"), primary_key=True),
        sa.Column("corpus", sa.Text(), nullable=False),
        sa.Column("label", sa.Integer()),
        sa.Column("relation", sa.Text()),
        sa.CheckConstraint("label IN (0, 1)", name="label"),
        sa.CheckConstraint(AGREES, name="relation"),
        sqlite_with_rowid=False,
    )
