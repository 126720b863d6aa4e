"""Lease cases, keep drafts of the guideline, and leave a workspace the guideline that it had."""

import time
import unicodedata
from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "case_leases",
        sa.Column("pair_id", sa.Integer(), sa.ForeignKey("pairs.id"), primary_key=True),
        sa.Column("person_id", sa.Integer(), sa.ForeignKey("people.id"), primary_key=True),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.Column("decision_seen", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_case_leases_expiry", "case_leases", ["expires_at"])
    op.create_table(
        "guideline_drafts",
        sa.Column("person_id", sa.Integer(), sa.ForeignKey("people.id"), primary_key=True),
        sa.Column("texts", sa.JSON(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("based_on", sa.Integer(), nullable=False),
    )
    _keep_the_first_guideline()


def _keep_the_first_guideline() -> None:
    """Store the text that people have been labelling by, where no label has stored it yet."""
    folder = Path(__file__).parents[1] / "first_guideline"
    texts = {
        code: unicodedata.normalize("NFC", (folder / f"{code}.md").read_text("utf-8")).strip()
        for code in ("vi", "en")
    }
    store = sa.text(
        "INSERT INTO guidelines (id, text_vi, text_en, note, created_at)"
        " SELECT 1, :vi, :en, '', :now"
        " WHERE EXISTS (SELECT 1 FROM rounds WHERE kind <> 'imported')"
        " AND NOT EXISTS (SELECT 1 FROM guidelines)"
    )
    op.execute(store.bindparams(now=time.time(), **texts))
