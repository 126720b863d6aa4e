"""Answers that are set aside, pairs' own spellings, and authors' aims that stand in for a label."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)


def upgrade() -> None:
    op.create_table(
        "set_aside_answers",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("person_id", sa.Integer(), sa.ForeignKey("people.id"), nullable=False),
        sa.Column("work", sa.Text(), nullable=False),
        sa.Column("operation_id", sa.Text(), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("pair_id", sa.Integer(), sa.ForeignKey("pairs.id")),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("sent", sa.Text()),
        sa.Column("at", sa.Double(), nullable=False),
        *map(flag, ("replaced", "read_by_author", "read_by_lead")),
        sa.UniqueConstraint("person_id", "work", "operation_id"),
        sa.CheckConstraint("work IN ('label', 'writing', 'ruling')", name="work"),
        sa.CheckConstraint("cause IN ('fault', 'malformed', 'refused', 'late')", name="cause"),
    )
    op.create_table(
        "standing_aims",
        sa.Column("pair_id", sa.Integer(), sa.ForeignKey("pairs.id"), primary_key=True),
        sa.Column("label", sa.Integer(), nullable=False),
        sa.CheckConstraint("label IN (0, 1)", name="label"),
    )
    for table, column in (
        ("rounds", flag("ran_short")),
        ("practice_answers", flag("skipped")),
        ("pairs", sa.Column("aim", sa.Integer())),
        ("pairs", sa.Column("text1", sa.Text())),
        ("pairs", sa.Column("text2", sa.Text())),
        ("corrections", sa.Column("new_text", sa.Text(), server_default="", nullable=False)),
        (
            "case_leases",
            sa.Column("correction_seen", sa.Integer(), server_default="0", nullable=False),
        ),
    ):
        op.add_column(table, column)
    op.execute(
        "UPDATE pairs SET aim = CASE WHEN kind = 'twist' THEN 0 ELSE 1 END"
        " WHERE parent_id IS NOT NULL AND author_id IS NOT NULL"
    )
    # A sentence read as its next correction found it, or else as it does now.
    op.execute(
        """
        UPDATE corrections SET new_text = coalesce(
            (SELECT later.old_text FROM corrections AS later
             WHERE later.old_id = corrections.new_id AND later.at > corrections.at
             ORDER BY later.id LIMIT 1),
            (SELECT text FROM sentences WHERE sentences.id = corrections.new_id)
        )
        """
    )
    op.execute(
        "UPDATE case_leases SET correction_seen ="
        " (SELECT coalesce(max(id), 0) FROM corrections WHERE pair_id = case_leases.pair_id)"
    )
