"""The journal of removed sources, which holds no text, so that a restore brings none back."""

import time

from pydantic import BaseModel
from sqlalchemy import Connection, insert, select

from corpus.pairs.erasing import (
    blank_sentence,
    erase_articles,
    erase_sentences,
    erased_wordings,
    in_standing_articles,
)
from corpus.pairs.withholding import review_pairs
from corpus.workspace import Workspace
from corpus.workspace.journal import Journal
from db import schema
from db.bulk import insert_rows, next_id, select_in
from db.tables.news import KEY_BYTES, articles, excluded_outlets
from db.tables.pairs import sentences


class Takedowns(BaseModel):
    """All the sources that were removed at one moment."""

    noted_at: float = 0
    # The articles' keys in hexadecimal, and the wordings of the erased sentences.
    articles: set[str] = set()
    wordings: set[int] = set()
    excluded_outlets: set[str] = set()


TAKEDOWNS = Journal("takedowns.json", Takedowns)


def note_takedowns(workspace: Workspace) -> None:
    """Record the removed sources as they are now. Call it once a change to them is committed."""
    with workspace.read() as connection:
        TAKEDOWNS.append(workspace, stored_takedowns(connection))


def stored_takedowns(connection: Connection) -> Takedowns:
    """Read the removed sources from a database, which may be of an older format."""
    keys = select(articles.c.key).where(articles.c.taken_down_at.is_not(None))
    is_current = schema.stored_revision(connection) == schema.known_revisions()[-1]
    return Takedowns(
        noted_at=time.time(),
        articles={key[:KEY_BYTES].hex() for key in connection.scalars(keys)},
        wordings=erased_wordings(connection) if is_current else set(),
        excluded_outlets=set(connection.scalars(select(excluded_outlets.c.outlet))),
    )


def repeat_takedowns(connection: Connection, noted: list[Takedowns], present: Takedowns) -> None:
    """Remove from an older database the sources that have been removed since."""
    old = stored_takedowns(connection)
    # Unlike a takedown, an exclusion may have been taken back.
    latest = max(noted, key=lambda one: one.noted_at, default=present)
    outlets = (latest.excluded_outlets | present.excluded_outlets) - old.excluded_outlets
    insert_rows(connection, excluded_outlets, ["outlet"], [(outlet,) for outlet in outlets])
    if keys := present.articles.union(*(one.articles for one in noted)):
        wordings = present.wordings.union(*(one.wordings for one in noted))
        _erase_again(connection, keys - old.articles, wordings)
    if keys or outlets:
        review_pairs(connection)


def _erase_again(connection: Connection, keys: set[str], wordings: set[int]) -> None:
    """Erase these articles and sentences. A blank row keeps out one that is not stored yet."""
    for key in map(bytes.fromhex, sorted(keys)):
        if not erase_articles(connection, [key]):
            blank = {"outlet": "", "title": "", "text": "", "stored_at": 0, "taken_down_at": 0}
            connection.execute(
                insert(articles).values(id=next_id(connection, articles), key=key, **blank)
            )
    stored = select(sentences.c.id, sentences.c.wording)
    found = dict(map(tuple, select_in(connection, stored, sentences.c.wording, wordings)))
    erase_sentences(connection, also=found.keys() - in_standing_articles(connection, found))
    for wording in sorted(wordings - set(found.values())):
        id_ = next_id(connection, sentences)
        connection.execute(insert(sentences).values(id=id_, wording=wording, **blank_sentence(id_)))
