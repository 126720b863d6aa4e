"""Keep the relation that the search found for a pair, and which reader found it."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("readings", sa.Column("relation", sa.Text()))
    op.add_column("readings", sa.Column("reader", sa.Text()))
    op.execute(
        """
        UPDATE readings SET relation = CASE
            WHEN forward >= 0.5 AND backward >= 0.5 THEN 'same'
            WHEN forward >= 0.5 THEN 'first_says_more'
            WHEN backward >= 0.5 THEN 'second_says_more'
            WHEN contradiction >= 0.5 THEN 'contradiction'
            ELSE 'different'
        END
        WHERE forward IS NOT NULL
        """
    )
