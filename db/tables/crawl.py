"""The crawler's frontier: every address it has met, and what became of it."""

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, Table, Text

from db.tables.base import metadata, moment, one_of, serial_id

addresses = Table(
    "addresses",
    metadata,
    serial_id(),
    # A hash that an address shares with its mobile, AMP and tracked variants.
    Column("key", LargeBinary, nullable=False, unique=True),
    Column("url", Text, nullable=False),
    Column("outlet", Text, nullable=False),
    # The key of the address, named by a person, from which the crawler came here.
    Column("start", LargeBinary, nullable=False, index=True),
    Column("depth", Integer, nullable=False),
    # Whether the links found here are followed: feeds, sitemaps and what a person named.
    Column("is_source", Boolean, nullable=False),
    # The lowest goes first: what a person named, then articles, then sitemaps, each newest first.
    moment("turn"),
    moment("published_at", nullable=True),
    moment("changed_at", nullable=True),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("failures", Integer, nullable=False, server_default="0"),
    # The date and keyword filters under which it was last visited.
    Column("filters", Text, nullable=False, server_default=""),
    Column("etag", Text),
    Column("last_modified", Text),
    moment("visited_at", nullable=True),
    moment("succeeded_at", nullable=True),
    # From a long Retry-After: nothing is asked of the outlet until then.
    moment("paused_until", nullable=True),
    # Parked addresses wait for another crawl than the latest. Listed ones were read for links.
    one_of("state", "waiting", "parked", "listed", "stored", "dropped"),
    Index(None, "state", "outlet", "turn"),
)
