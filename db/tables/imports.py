"""What each import brought, so that it can be taken back, and the groups that imports name."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text, false

from db.tables.base import batch_id, metadata, one_of, refers, relation_beside

# What a batch said of a pair, whether or not the workspace knew it already. Rows are never
# changed: imported labels are what the claims of the imports that stand come to. Mining claims
# only the pairs that an import brought first.
import_claims = Table(
    "import_claims",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("batch_id", "batches", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    # Whose vote it is.
    refers("person_id", "people", nullable=True),
    Column("label", Integer),
    Column("relation", Text),
    Column("tags", JSON(none_as_null=True)),
    # Whether it corrects the labels of earlier imports, and does not dispute them.
    Column("replaces", Boolean, nullable=False, server_default=false()),
    one_of("kind", "pair", "label", "vote", "ruling"),
    one_of("label", 0, 1),
    relation_beside("label"),
    sqlite_with_rowid=False,
)

group_names = Table(
    "group_names",
    metadata,
    Column("name", Text, primary_key=True),
    # The batch within which the name holds, or 0 for all.
    Column("scope", Integer, primary_key=True),
    refers("group_id", "groups", index=True),
    batch_id(),
    sqlite_with_rowid=False,
)
