"""Remember how far the search had read when a round's waiting pairs were chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "round_choices",
        sa.Column("round_id", sa.Integer(), sa.ForeignKey("rounds.id"), primary_key=True),
        sa.Column("pairs_read", sa.Integer(), nullable=False),
    )
