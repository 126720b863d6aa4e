"""Keep the entailment model's hidden state with each reading."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("readings", sa.Column("state", sa.LargeBinary()))
