"""Allow rounds that recheck final labels, and their answers."""

from alembic import op

revision = "0016"
down_revision = "0015"

CHECKS = {
    ("rounds", "kind"): "'regular', 'practice', 'imported', 'writing', 'recheck'",
    ("label_events", "counts_as"): "'vote', 'practice', 'gold', 'surplus', 'ruling', 'recheck'",
}


def upgrade() -> None:
    for (table, column), values in CHECKS.items():
        with op.batch_alter_table(table) as batch:
            batch.drop_constraint(op.f(f"ck_{table}_{column}"), type_="check")
            batch.create_check_constraint(column, f"{column} IN ({values})")
