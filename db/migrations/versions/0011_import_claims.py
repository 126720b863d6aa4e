"""Record what each import brought, and the groups that imports name."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

AGREES = (
    "relation IS NULL OR label IS NOT NULL AND (label = 1 AND relation IN ('same', 'nearly_same')"
    " OR label = 0 AND relation IN ('first_says_more', 'second_says_more', 'both_add',"
    " 'contradiction', 'different'))"
)
IMPORTS = "SELECT id FROM batches WHERE stage = 'import_pairs'"


def upgrade() -> None:
    op.create_table(
        "import_claims",
        sa.Column("pair_id", sa.Integer(), sa.ForeignKey("pairs.id"), primary_key=True),
        sa.Column("batch_id", sa.Integer(), sa.ForeignKey("batches.id"), primary_key=True),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), sa.ForeignKey("people.id")),
        sa.Column("label", sa.Integer()),
        sa.Column("relation", sa.Text()),
        sa.Column("tags", sa.JSON(none_as_null=True)),
        sa.Column("replaces", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.CheckConstraint("kind IN ('pair', 'label', 'vote', 'ruling')", name="kind"),
        sa.CheckConstraint("label IN (0, 1)", name="label"),
        sa.CheckConstraint(AGREES, name="relation"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "group_names",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("scope", sa.Integer(), primary_key=True),
        sa.Column("group_id", sa.Integer(), sa.ForeignKey("groups.id"), nullable=False, index=True),
        sa.Column("batch_id", sa.Integer(), sa.ForeignKey("batches.id")),
        sqlite_with_rowid=False,
    )
    # Earlier imports left a trace only of what they were the first to bring.
    op.execute(
        f"""
        INSERT INTO import_claims (pair_id, batch_id, position, kind, person_id, label)
        SELECT id, batch_id, 0, 'pair', CAST(NULL AS INTEGER), CAST(NULL AS INTEGER)
        FROM pairs WHERE batch_id IN ({IMPORTS})
        UNION ALL
        SELECT pair_id, batch_id, 1 + label, 'label', NULL, label
        FROM imported_labels WHERE batch_id IN ({IMPORTS})
        UNION ALL
        SELECT pair_id, batch_id, 2 + id, counts_as,
            CASE WHEN counts_as = 'vote' THEN person_id END,
            CASE WHEN action = 'yes' THEN 1 ELSE 0 END
        FROM label_events WHERE batch_id IN ({IMPORTS})
        """
    )
