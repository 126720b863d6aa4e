"""A vote that is withdrawn after feedback loses its label and slot, and keeps its blind label."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

WITHDRAWN = "counted AND (answer IS NULL OR answer IN ('skip', 'broken'))"
OF_ITEM = "FROM assignments WHERE item_id = round_items.id"
ITS_ROUND = f"SELECT round_id FROM round_items WHERE EXISTS (SELECT 1 {OF_ITEM} AND {WITHDRAWN})"
# Whether an assignment takes a slot once the withdrawn votes are gone.
HOLDS = "({0}.expires_at IS NOT NULL OR {0}.counted AND {0}.answer IN ('yes', 'no'))"


def upgrade() -> None:
    with op.batch_alter_table("votes") as batch:
        batch.alter_column("slot", existing_type=sa.Integer(), nullable=True)
        batch.alter_column("label", existing_type=sa.Integer(), nullable=True)
    op.execute(
        "UPDATE votes SET label = NULL, slot = NULL WHERE (pair_id, person_id) IN"
        f" (SELECT pair_id, person_id FROM assignments WHERE {WITHDRAWN})"
    )
    op.execute(
        f"""
        UPDATE round_items SET
            labels = (SELECT count(label) FROM votes WHERE pair_id = round_items.pair_id),
            holder = coalesce((SELECT person_id {OF_ITEM} AND {HOLDS.format("assignments")}
                               ORDER BY id LIMIT 1), 0),
            free = CASE
                WHEN EXISTS (SELECT 1 FROM rulings WHERE pair_id = round_items.pair_id)
                    OR EXISTS (SELECT 1 {OF_ITEM} AND answer = 'broken')
                    OR (SELECT count(*) {OF_ITEM} AND answer = 'skip') >= 3 THEN 0
                ELSE free + (SELECT count(*) {OF_ITEM} AND {WITHDRAWN} AND expires_at IS NULL)
            END
        WHERE EXISTS (SELECT 1 {OF_ITEM} AND {WITHDRAWN})
        """
    )
    op.execute(
        f"""
        UPDATE pairings SET shared = (
            SELECT count(*) FROM assignments AS one
            JOIN round_items AS item ON item.id = one.item_id AND item.answer IS NULL
            JOIN assignments AS other ON other.item_id = one.item_id
            WHERE item.round_id = pairings.round_id
                AND one.person_id = pairings.person_id AND {HOLDS.format("one")}
                AND other.person_id = pairings.partner_id AND {HOLDS.format("other")}
        ) WHERE round_id IN ({ITS_ROUND})
        """
    )
    op.execute(f"UPDATE assignments SET counted = FALSE WHERE {WITHDRAWN}")
