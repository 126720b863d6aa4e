"""What a mining run reads from the workspace."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection, exists, select

from corpus.pairs.sources import PRESENT
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from crawler.mining.usable import ArticleSentence
from db.bulk import select_in
from db.tables.news import article_prints, article_topics, articles, occurrences
from db.tables.pairs import sentences


@dataclass(slots=True)
class Collection:
    """A run's articles as parallel lists: first those mined earlier, then the new ones."""

    first_new: int = 0
    ids: list[int] = field(default_factory=list)
    published: list[float | None] = field(default_factory=list)
    terms: list[bytes] = field(default_factory=list)
    sketches: list[bytes] = field(default_factory=list)
    topics: list[int] = field(default_factory=list)
    # The articles that give no pairs: copies of another, and those whose import was undone.
    unpaired: set[int] = field(default_factory=set)


_is_mined = exists().where(article_topics.c.article_id == articles.c.id, visible(article_topics))
_UNMINED = select(articles.c.id, articles.c.published_at).where(PRESENT, ~_is_mined)


def has_unmined_articles(workspace: Workspace) -> bool:
    with workspace.read() as connection:
        return connection.scalar(_UNMINED.limit(1)) is not None


def read_collection(workspace: Workspace) -> Collection | None:
    """Return the mined articles and the new ones, or None if none is new."""
    with workspace.read() as connection:
        if not (new := connection.execute(_UNMINED.order_by(articles.c.id)).all()):
            return None
        collection = _mined_articles(connection)
    collection.ids += [row.id for row in new]
    collection.published += [row.published_at for row in new]
    return collection


def _mined_articles(connection: Connection) -> Collection:
    """Return the articles that new ones are compared with.

    Excluded ones are among them, so that their pairs are there when the outlet is taken back.
    Retracted ones are too, so that the same story imported again keeps its topic and its split.
    """
    placed, prints = article_topics.c, article_prints.c
    query = (
        select(articles.c.id, articles.c.published_at, placed.topic_id, placed.copy_of)
        .add_columns(prints.terms, prints.sketches, articles.c.retracted_at)
        .join_from(articles, article_topics, placed.article_id == articles.c.id)
        .join(article_prints, prints.article_id == articles.c.id)
        .where(articles.c.taken_down_at.is_(None))
        .order_by(articles.c.id)
    )
    mined = Collection()
    rows = connection.execute(query).all()
    standing = {row.id for row in rows if row.retracted_at is None}
    for row in rows:
        mined.ids.append(row.id)
        mined.published.append(row.published_at)
        mined.terms.append(row.terms)
        mined.sketches.append(row.sketches)
        mined.topics.append(row.topic_id)
        if row.copy_of in standing or row.id not in standing:
            mined.unpaired.add(row.id)
    mined.first_new = len(mined.ids)
    return mined


def titles_of(connection: Connection, article_ids: Iterable[int]) -> dict[int, str]:
    query = select(articles.c.id, articles.c.title)
    return {id_: title for id_, title in select_in(connection, query, articles.c.id, article_ids)}


def sentences_of(
    connection: Connection, article_ids: Iterable[int]
) -> dict[int, list[ArticleSentence]]:
    place = occurrences.c
    found: dict[int, list[ArticleSentence]] = {id_: [] for id_ in article_ids}
    query = (
        select(place.article_id, place.sentence_id, place.paragraph, sentences.c.text)
        .join_from(occurrences, sentences)
        .where(place.corrects.is_(None))
        .order_by(place.article_id, place.position)
    )
    for article_id, id_, paragraph, text in select_in(connection, query, place.article_id, found):
        found[article_id].append(ArticleSentence(id_, paragraph, text))
    return found
