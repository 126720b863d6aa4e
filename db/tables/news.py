"""Articles, where each sentence was seen, and topics."""

from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, Table, Text

from db.tables.base import batch_id, counted_id, metadata, moment, refers

# The length of an article's key. A retracted article's has its id added.
KEY_BYTES = 16

articles = Table(
    "articles",
    metadata,
    counted_id(),
    Column("url", Text),
    # A hash of the canonical address, or of the text where there is no address.
    Column("key", LargeBinary, nullable=False, unique=True),
    Column("outlet", Text, nullable=False, index=True),
    Column("title", Text, nullable=False),
    # One paragraph a line, the lead first.
    Column("text", Text, nullable=False),
    moment("published_at", nullable=True),
    moment("stored_at"),
    moment("taken_down_at", nullable=True),
    # The import that first brought it. Null once a crawl has brought it.
    batch_id(),
    # When the last import that had brought it was undone.
    moment("retracted_at", nullable=True),
)

# The later imports that also brought an article.
article_imports = Table(
    "article_imports",
    metadata,
    refers("article_id", "articles", primary_key=True),
    refers("batch_id", "batches", primary_key=True),
    sqlite_with_rowid=False,
)

occurrences = Table(
    "occurrences",
    metadata,
    Column("article_id", Integer, ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("paragraph", Integer, nullable=False),
    refers("sentence_id", "sentences", index=True),
    # Set on a corrected sentence, which is listed after the article's own: the position it mends.
    Column("corrects", Integer),
    sqlite_with_rowid=False,
)

# A topic is shown under its first article's title, so `title` is left empty.
topics = Table("topics", metadata, counted_id(), Column("title", Text, nullable=False), batch_id())

article_topics = Table(
    "article_topics",
    metadata,
    refers("article_id", "articles", primary_key=True),
    refers("topic_id", "topics", index=True),
    # The article of the same topic that this one repeats.
    refers("copy_of", "articles", nullable=True, index=True),
    batch_id(),
)

# What mining keeps of an article, so that later runs need not read its text again.
article_prints = Table(
    "article_prints",
    metadata,
    refers("article_id", "articles", primary_key=True),
    batch_id(),
    Column("terms", LargeBinary, nullable=False),
    Column("sketches", LargeBinary, nullable=False),
)

boilerplate = Table(
    "boilerplate", metadata, refers("sentence_id", "sentences", primary_key=True), batch_id()
)

# Their articles, and those of their subdomains, stay stored but give no usable pair.
excluded_outlets = Table("excluded_outlets", metadata, Column("outlet", Text, primary_key=True))
