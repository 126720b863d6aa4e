"""Pairs may be written by a person or a model, from a parent pair, in a writing round."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

HAS_PARENT = sa.text("parent_id IS NOT NULL")


def upgrade() -> None:
    with op.batch_alter_table("pairs") as batch:
        for column, table in (("parent_id", "pairs"), ("author_id", "people")):
            batch.add_column(sa.Column(column, sa.Integer(), nullable=True))
            batch.create_foreign_key(op.f(f"fk_pairs_{column}"), table, [column], ["id"])
        batch.drop_constraint(op.f("ck_pairs_origin"), type_="check")
        batch.create_check_constraint(
            op.f("ck_pairs_origin"),
            "origin IN ('mined', 'imported', 'rule', 'written', 'generated')",
        )
    op.create_index(
        op.f("ix_pairs_parent_id"),
        "pairs",
        ["parent_id"],
        sqlite_where=HAS_PARENT,
        postgresql_where=HAS_PARENT,
    )
    with op.batch_alter_table("rounds") as batch:
        batch.drop_constraint(op.f("ck_rounds_kind"), type_="check")
        batch.create_check_constraint(
            op.f("ck_rounds_kind"), "kind IN ('regular', 'practice', 'imported', 'writing')"
        )
