"""An import of articles can be undone, and a sentence can be corrected."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _refers(table: str, column: str, target: str, *, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=op.f(f"fk_{table}_{column}"))
    return sa.Column(column, sa.Integer(), key, nullable=nullable)


def upgrade() -> None:
    op.add_column("batches", sa.Column("undone_at", sa.Double()))
    op.add_column("articles", sa.Column("retracted_at", sa.Double()))
    op.add_column("occurrences", sa.Column("corrects", sa.Integer()))
    op.create_table(
        "article_imports",
        _refers("article_imports", "article_id", "articles"),
        _refers("article_imports", "batch_id", "batches"),
        sa.PrimaryKeyConstraint("article_id", "batch_id", name=op.f("pk_article_imports")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "corrections",
        sa.Column("id", sa.Integer(), nullable=False),
        _refers("corrections", "pair_id", "pairs"),
        _refers("corrections", "old_id", "sentences"),
        _refers("corrections", "new_id", "sentences"),
        sa.Column("old_text", sa.Text(), nullable=False),
        _refers("corrections", "person_id", "people", nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_corrections")),
    )
    for column in ("pair_id", "old_id"):
        op.create_index(op.f(f"ix_corrections_{column}"), "corrections", [column])
