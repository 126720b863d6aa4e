"""An index of the sentences' trigrams, for searching."""

from contextlib import suppress

from alembic import op
from sqlalchemy.exc import DBAPIError

revision = "0010"
down_revision = "0009"

INDEXED = "OLD.id <= (SELECT last_id FROM sentences_fts_end)"
REMOVE = (
    "INSERT INTO sentences_fts (sentences_fts, rowid, search_text)"
    " VALUES ('delete', OLD.id, OLD.search_text)"
)
SQLITE = [
    "CREATE VIRTUAL TABLE sentences_fts USING fts5(search_text, content='', detail=none,"
    " columnsize=0, tokenize='trigram case_sensitive 1')",
    "CREATE TABLE sentences_fts_end (last_id INTEGER NOT NULL)",
    "INSERT INTO sentences_fts_end VALUES (0)",
    f"""CREATE TRIGGER sentences_fts_update AFTER UPDATE OF search_text ON sentences
    WHEN {INDEXED} BEGIN {REMOVE};
        INSERT INTO sentences_fts (rowid, search_text) VALUES (NEW.id, NEW.search_text);
    END""",
    # The highest ids are given out again, so the index ends before them once they are deleted.
    f"""CREATE TRIGGER sentences_fts_delete AFTER DELETE ON sentences
    WHEN {INDEXED} BEGIN {REMOVE};
        UPDATE sentences_fts_end
        SET last_id = min(last_id, (SELECT coalesce(max(id), 0) FROM sentences));
    END""",
]


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        for statement in SQLITE:
            op.execute(statement)
        return
    # On a server that lacks the extension, or refuses it, a search reads every sentence.
    with suppress(DBAPIError), connection.begin_nested():
        op.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        op.execute(
            "CREATE INDEX ix_sentences_fts ON sentences USING gin (search_text gin_trgm_ops)"
        )
