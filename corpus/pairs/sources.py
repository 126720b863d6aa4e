"""The paragraph in which a sentence was published."""

import re
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, and_, exists, func, select

from corpus.pairs.sentences import sentence_texts
from corpus.workspace.batches import visible
from db.tables.news import article_topics, articles, excluded_outlets, occurrences
from db.tables.pairs import pairs, sentences

# Why a pair is withheld when no article that may be used has one of its sentences.
SOURCE_REMOVED = "source_removed"


def belongs_to(host: ColumnElement[str], outlet: ColumnElement[str]) -> ColumnElement[bool]:
    """Filter for a host that is the outlet's own, or a subdomain of it."""
    start = func.length(host) - func.length(outlet) + 1
    return func.substr("." + host, start) == "." + outlet


# Filters on articles: those that belong to the collection, and of those the ones that may be used.
STANDING = and_(
    visible(articles), articles.c.taken_down_at.is_(None), articles.c.retracted_at.is_(None)
)
EXCLUDED = (
    exists()
    .where(belongs_to(articles.c.outlet, excluded_outlets.c.outlet))
    .correlate_except(excluded_outlets)
)
PRESENT = and_(STANDING, ~EXCLUDED)


@dataclass(frozen=True, slots=True)
class Source:
    """Where a sentence was published. Its paragraph is `before`, `sentence` and `after`."""

    outlet: str
    title: str
    before: str
    sentence: str
    after: str


def sources_of(connection: Connection, pair_id: int) -> list[Source | None]:
    """Return the source of each sentence of a pair, or None where no article has it."""
    pair = connection.execute(select(pairs).where(pairs.c.id == pair_id)).one()
    return [_source(connection, s, pair.topic_id) for s in (pair.sentence1_id, pair.sentence2_id)]


def context_of(connection: Connection, pair_id: int) -> list[Source | None]:
    """Return the paragraphs to show someone who labels a pair.

    A rewritten pair has none of its own, which would give it away. So its sentences are shown in
    the places of its parent's.
    """
    pair = connection.execute(select(pairs).where(pairs.c.id == pair_id)).one()
    if pair.parent_id is None:
        return sources_of(connection, pair_id)
    parent = connection.execute(select(pairs).where(pairs.c.id == pair.parent_id)).one()
    places = context_of(connection, parent.id)
    if pair.sentence1_id == parent.sentence2_id or pair.sentence2_id == parent.sentence1_id:
        places.reverse()
    own = (pair.sentence1_id, pair.sentence2_id)
    stored = sentence_texts(connection, own)
    texts = pair.text1 or stored[own[0]], pair.text2 or stored[own[1]]
    return [
        replace(place, sentence=text) if place and place.sentence else place
        for place, text in zip(places, texts, strict=True)
    ]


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
