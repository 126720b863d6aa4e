"""Relations beside the labels, and practice on the shipped set."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

PARAPHRASES = "'same', 'nearly_same'"
OTHERS = "'first_says_more', 'second_says_more', 'both_add', 'contradiction', 'different'"
# For each table, its new columns of relations, each with the label that it must agree with.
RELATIONS = {
    "round_items": {"relation": "answer"},
    "assignments": {"relation": "answer"},
    "label_events": {"relation": "action"},
    "votes": {"relation": "label", "blind_relation": "blind_label"},
    "rulings": {"relation": "label"},
    "imported_labels": {"relation": "label"},
}


def agrees(column: str, label: str, *, words: bool) -> str:
    yes, no = ("'yes'", "'no'") if words else (1, 0)
    return (
        f"{column} IS NULL OR {label} IS NOT NULL AND ({label} = {yes} AND {column} IN"
        f" ({PARAPHRASES}) OR {label} = {no} AND {column} IN ({OTHERS}))"
    )


def upgrade() -> None:
    for table, columns in RELATIONS.items():
        with op.batch_alter_table(table) as batch:
            for column, label in columns.items():
                batch.add_column(sa.Column(column, sa.Text()))
                rule = agrees(column, label, words=table in ("assignments", "label_events"))
                batch.create_check_constraint(op.f(f"ck_{table}_{column}"), rule)
    op.add_column("imported_labels", sa.Column("tags", sa.JSON(none_as_null=True)))
    with op.batch_alter_table("rounds") as batch:
        batch.drop_column("sources")
        batch.add_column(
            sa.Column("relations", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
    texts = ("sentence1", "sentence2", "relation", "explanation_vi", "explanation_en")
    op.create_table(
        "practice_pairs",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("round_id", sa.Integer(), sa.ForeignKey("rounds.id"), nullable=False, index=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
    )
    op.create_table(
        "practice_answers",
        sa.Column("ticket", sa.Text(), primary_key=True),
        sa.Column("person_id", sa.Integer(), sa.ForeignKey("people.id"), nullable=False),
        sa.Column(
            "practice_pair_id", sa.Integer(), sa.ForeignKey("practice_pairs.id"), nullable=False
        ),
        sa.Column("waiting", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("answer", sa.Text()),
        sa.Column("relation", sa.Text()),
        sa.UniqueConstraint("person_id", "practice_pair_id"),
        sa.CheckConstraint("answer IN ('yes', 'no')", name="answer"),
        sa.CheckConstraint(agrees("relation", "answer", words=True), name="relation"),
    )
