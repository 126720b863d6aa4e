"""What has been collected and mined, for the Topics page."""

from dataclasses import dataclass
from itertools import islice, starmap

from sqlalchemy import ColumnElement, case, distinct, func, select

from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import usable
from corpus.pairs.sources import EXCLUDED, PRESENT, STANDING
from corpus.reports.audit import BINS
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from crawler.articles.removal import keys_of_address
from db.tables.crawl import addresses
from db.tables.news import article_topics, articles, occurrences
from db.tables.pairs import pairs
from vietnamese.spelling import display_text, without_diacritics

# An article without a title goes by its opening.
_TITLE = func.coalesce(func.nullif(articles.c.title, ""), func.substr(articles.c.text, 1, 150))
# The topic of each article that may be used.
_TOPIC_IDS = (
    select(article_topics.c.topic_id)
    .join_from(article_topics, articles, articles.c.id == article_topics.c.article_id)
    .where(visible(article_topics), PRESENT)
)
COUNT_OF_TOPICS = _TOPIC_IDS.with_only_columns(func.count(distinct(article_topics.c.topic_id)))


@dataclass(frozen=True, slots=True)
class Topic:
    id: int
    title: str
    articles: int


@dataclass(frozen=True, slots=True)
class ListedArticle:
    id: int
    title: str
    outlet: str
    url: str | None
    published_at: float | None
    copy_of: int | None
    text: str
    excluded: bool


@dataclass(frozen=True, slots=True)
class Stages:
    pages: int
    articles: int
    sentences: int
    topics: int
    pairs: int


def list_topics(workspace: Workspace) -> list[Topic]:
    """Return the topics, the largest first, each under the title of its first article."""
    grouped = _TOPIC_IDS.group_by(article_topics.c.topic_id)
    sizes = grouped.add_columns(func.min(articles.c.id).label("first"), func.count()).subquery()
    topic_id, first, size = sizes.c
    query = (
        select(topic_id, _TITLE, size)
        .join_from(sizes, articles, articles.c.id == first)
        .order_by(size.desc(), topic_id)
    )
    with workspace.read() as connection:
        return list(starmap(Topic, connection.execute(query)))


def articles_of(workspace: Workspace, topic_id: int, *, limit: int) -> list[ListedArticle]:
    return _articles(workspace, (article_topics.c.topic_id == topic_id) & PRESENT, limit)


def find_articles(workspace: Workspace, typed: str, *, limit: int) -> list[ListedArticle]:
    """Return the articles at this address, or with these words in their title or their address.

    That includes those not yet mined, and those of an excluded outlet.
    """
    wanted, keys = without_diacritics(display_text(typed)), keys_of_address(workspace, typed)
    query = select(*articles.c["id", "key", "url"], _TITLE.label("shown")).where(STANDING)
    with workspace.read() as connection:
        rows = connection.execute(query.order_by(articles.c.id.desc())).all()
    found = (
        row.id
        for row in rows
        if row.key in keys or wanted in without_diacritics(f"{row.shown}\n{row.url or ''}")
    )
    ids = list(islice(found, limit))
    return _articles(workspace, articles.c.id.in_(ids), limit)


def _articles(workspace: Workspace, wanted: ColumnElement[bool], limit: int) -> list[ListedArticle]:
    placed = (articles.c.id == article_topics.c.article_id) & visible(article_topics)
    query = (
        select(
            *articles.c["id", "title", "outlet", "url", "published_at"],
            *(article_topics.c.copy_of, articles.c.text, EXCLUDED),
        )
        .outerjoin_from(articles, article_topics, placed)
        .where(wanted)
        .order_by(articles.c.id)
        .limit(limit)
    )
    with workspace.read() as connection:
        return list(starmap(ListedArticle, connection.execute(query)))


def stage_counts(workspace: Workspace) -> Stages:
    count = select(func.count())
    queries = (
        count.where(addresses.c.state.in_(["stored", "dropped"])),
        count.select_from(articles).where(PRESENT),
        count.select_from(occurrences.join(articles)).where(
            PRESENT, occurrences.c.corrects.is_(None)
        ),
        COUNT_OF_TOPICS,
        count.where(pairs.c.origin == "mined", usable()),
    )
    with workspace.read() as connection:
        return Stages(*(connection.scalars(query).one() for query in queries))


def count_pairs(workspace: Workspace) -> int:
    """Count the usable pairs of any origin, without a base corpus's."""
    query = select(func.count()).select_from(pairs).where(usable(), is_new_pair())
    with workspace.read() as connection:
        return connection.scalars(query).one()


def overlap_histogram(workspace: Workspace) -> list[int]:
    """Count the mined pairs by tenths of word overlap."""
    steps = ((pairs.c.wor < (tenth + 1) / BINS - 1e-9, tenth) for tenth in range(BINS - 1))
    query = select(case(*steps, else_=BINS - 1).label("tenth"), func.count())
    query = query.where(pairs.c.origin == "mined", usable()).group_by("tenth")
    with workspace.read() as connection:
        counts = {tenth: count for tenth, count in connection.execute(query)}
    return [counts.get(tenth, 0) for tenth in range(BINS)]


def outlet_counts(workspace: Workspace) -> dict[str, tuple[int, bool]]:
    """Return how many articles each host has and whether it is excluded, the largest first."""
    query = (
        select(articles.c.outlet, func.count(), func.count().filter(EXCLUDED))
        .where(STANDING, articles.c.outlet != "")
        .group_by(articles.c.outlet)
        .order_by(func.count().desc(), articles.c.outlet)
    )
    with workspace.read() as connection:
        return {host: (count, out > 0) for host, count, out in connection.execute(query)}
