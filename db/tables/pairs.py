"""Sentences, pairs, and the groups that keep splits from leaking."""

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from db.tables.base import (
    batch_id,
    counted_id,
    metadata,
    moment,
    one_of,
    only_where,
    refers,
    relation_beside,
    serial_id,
)

sentences = Table(
    "sentences",
    metadata,
    counted_id(),
    Column("key", LargeBinary, nullable=False, unique=True),
    Column("text", Text, nullable=False),
    Column("search_text", Text, nullable=False),
    batch_id(),
    # Equal for sentences that differ only in punctuation. An erased sentence keeps it.
    Column("wording", BigInteger, nullable=False, server_default="0", index=True),
)

groups = Table(
    "groups",
    metadata,
    counted_id(),
    # Groups that a later pair has joined share a root, which is the id that users see.
    Column("root_id", Integer, nullable=False, index=True),
    Column("split", Text, nullable=False),
    batch_id(),
    one_of("split", "train", "dev", "test"),
)

topic_groups = Table(
    "topic_groups",
    metadata,
    refers("topic_id", "topics", primary_key=True),
    refers("group_id", "groups", index=True),
    batch_id(),
)

pairs = Table(
    "pairs",
    metadata,
    counted_id(),
    refers("sentence1_id", "sentences", index=True),
    refers("sentence2_id", "sentences", index=True),
    # The same whichever way round the pair is given.
    Column("key", BigInteger, nullable=False, unique=True),
    Column("wor", Double, nullable=False),
    Column("origin", Text, nullable=False),
    # How it was mined or rewritten, or the rule that made it.
    Column("kind", Text),
    refers("topic_id", "topics", nullable=True, index=True),
    refers("group_id", "groups", nullable=True, index=True),
    # Why it is kept from rounds, folds and releases.
    Column("withheld", Text),
    batch_id(),
    # The pair that this one was rewritten from, and the person who wrote it.
    refers("parent_id", "pairs", nullable=True),
    refers("author_id", "people", nullable=True),
    # The label that its author aimed at.
    Column("aim", Integer),
    # Each sentence as it was typed for this pair, where that is not how it is stored.
    Column("text1", Text),
    Column("text2", Text),
    Index(None, "parent_id", **only_where("parent_id IS NOT NULL")),
    one_of("origin", "mined", "imported", "rule", "written", "generated"),
    CheckConstraint(
        "key = CASE WHEN sentence1_id < sentence2_id THEN sentence1_id * 4294967296 + sentence2_id"
        " ELSE sentence2_id * 4294967296 + sentence1_id END",
        name="key",
    ),
    CheckConstraint("sentence1_id <> sentence2_id OR origin = 'imported'", name="two_sentences"),
    CheckConstraint("wor BETWEEN 0 AND 1", name="wor"),
    CheckConstraint("group_id IS NOT NULL OR withheld IS NOT NULL", name="grouped"),
)

# Each time that an adjudicator replaced a sentence of a pair.
corrections = Table(
    "corrections",
    metadata,
    serial_id(),
    refers("pair_id", "pairs", index=True),
    refers("old_id", "sentences", index=True),
    refers("new_id", "sentences"),
    # A change of case or spacing makes no new sentence, so both texts are kept here.
    Column("old_text", Text, nullable=False),
    refers("person_id", "people", nullable=True),
    moment("at"),
    Column("new_text", Text, nullable=False, server_default=""),
)

imported_labels = Table(
    "imported_labels",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    # A pair imported with both labels is disputed.
    Column("label", Integer, primary_key=True),
    Column("relation", Text),
    Column("tags", JSON(none_as_null=True)),
    batch_id(),
    one_of("label", 0, 1),
    relation_beside("label"),
    sqlite_with_rowid=False,
)

# The pairs of the published corpora that the team is expanding. All other pairs are new.
base_pairs = Table(
    "base_pairs",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    Column("corpus", Text, nullable=False),
    # As published. Null where the corpus gives both labels, so that an adjudicator decides.
    Column("label", Integer),
    Column("relation", Text),
    one_of("label", 0, 1),
    relation_beside("label"),
    sqlite_with_rowid=False,
)
