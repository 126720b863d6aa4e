"""Finding the sentences that hold a phrase, through the database's index of trigrams.

PostgreSQL keeps its index by itself. Keeping SQLite's with every insert would double the time of
an import, so that one is extended afterwards, and a search reads through the sentences beyond it.
"""

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    column,
    func,
    insert,
    select,
    table,
    update,
)

from db.tables.pairs import sentences

_index = table("sentences_fts", column("rowid", Integer), column("search_text"))
# Its one row has the id up to which sentences are indexed.
_end = table("sentences_fts_end", column("last_id", Integer))
_LAST = select(_end.c.last_id).scalar_subquery()
_MOST_TRIGRAMS = 24


def holding(connection: Connection, phrase: str) -> list[Select[int]]:
    """Return queries that together give the ids of the sentences with `phrase` in `search_text`."""
    found = select(sentences.c.id).where(sentences.c.search_text.contains(phrase, autoescape=True))
    trigrams = [phrase[n : n + 3].replace('"', '""') for n in range(len(phrase) - 2)]
    if connection.dialect.name != "sqlite" or not trigrams:
        return [found]
    spread = trigrams[:: len(trigrams) // _MOST_TRIGRAMS + 1]
    has_all = column("sentences_fts").op("MATCH")(" ".join(f'"{three}"' for three in spread))
    indexed = select(_index.c.rowid).where(has_all)
    return [found.where(sentences.c.id.in_(indexed)), found.where(sentences.c.id > _LAST)]


def fits(
    connection: Connection, text: ColumnElement[str], places: list[str]
) -> ColumnElement[bool]:
    """Filter the texts with a run of characters, each among the letters given, or any for ""."""
    sqlite = connection.dialect.name == "sqlite"
    pattern = "".join(f"[{one}]" if one else "?" if sqlite else "." for one in places)
    return text.bool_op("GLOB")(f"*{pattern}*") if sqlite else text.regexp_match(pattern)


def not_indexed(connection: Connection) -> int:
    """Return about how many sentences a search has to read through."""
    if connection.dialect.name != "sqlite":
        return 0
    highest = select(func.coalesce(func.max(sentences.c.id), 0)).scalar_subquery()
    return int(connection.scalars(select(highest - _LAST)).one())


def extend_index(connection: Connection, count: int) -> int:
    """Index up to `count` more ids in SQLite, and return how many."""
    if step := min(count, not_indexed(connection)):
        following = sentences.c.id.between(_LAST + 1, _LAST + step)
        new = select(*sentences.c["id", "search_text"]).where(following)
        connection.execute(insert(_index).from_select(["rowid", "search_text"], new))
        connection.execute(update(_end).values(last_id=_end.c.last_id + step))
    return step
