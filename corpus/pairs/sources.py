"""The paragraph in which a sentence was published."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection, and_, select

from corpus.workspace.batches import visible
from db.tables.news import article_topics, articles, excluded_outlets, occurrences
from db.tables.pairs import pairs, sentences

# Why a pair is withheld when no such article has one of its sentences.
SOURCE_REMOVED = "source_removed"
# The filter for articles that may be used.
PRESENT = and_(
    visible(articles),
    articles.c.taken_down_at.is_(None),
    articles.c.outlet.not_in(select(excluded_outlets.c.outlet)),
)


@dataclass(frozen=True, slots=True)
class Source:
    """The paragraph is `before`, `sentence` and `after`."""

    outlet: str
    title: str
    before: str
    sentence: str
    after: str


def sources_of(connection: Connection, pair_id: int) -> list[Source | None]:
    """One for each sentence of a pair, in its stored order. None if no article has it."""
    pair = connection.execute(select(pairs).where(pairs.c.id == pair_id)).one()
    return [_source(connection, s, pair.topic_id) for s in (pair.sentence1_id, pair.sentence2_id)]


def _source(connection: Connection, sentence_id: int, topic_id: int | None) -> Source | None:
    on_topic = articles.c.id.in_(
        select(article_topics.c.article_id).where(article_topics.c.topic_id == topic_id)
    )
    row = connection.execute(
        select(
            *articles.c["outlet", "title", "text"],
            occurrences.c.paragraph,
            sentences.c.text.label("sentence"),
        )
        .join_from(occurrences, articles)
        .join(sentences)
        .where(sentences.c.id == sentence_id, PRESENT)
        .order_by(on_topic.desc(), articles.c.id)
        .limit(1)
    ).first()
    if row is None:
        return None
    paragraph = row.text.split("\n")[row.paragraph]
    # This article may spell the sentence otherwise than the one that it was first seen in.
    found = re.search(re.escape(row.sentence), paragraph, re.IGNORECASE)
    start, end = found.span() if found else (0, 0)
    parts = (paragraph[:start], paragraph[start:end], paragraph[end:])
    return Source(row.outlet, row.title, *map(str.strip, parts))
