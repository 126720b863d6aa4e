"""Writing the articles out, each with its topic and sentences."""

import json
from pathlib import Path

from sqlalchemy import and_, select

from corpus.compute.parallel import chunked
from corpus.pairs.sources import PRESENT
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.batches import visible
from crawler.mining.reading import sentences_of
from db.tables.news import article_topics, articles
from vietnamese.timestamps import iso_time

_ARTICLES_AT_ONCE = 500


def write_articles(workspace: Workspace, path: Path) -> int:
    """Write JSON Lines, and return the number of articles. An unmined one has no topic."""
    article, placed = articles.c, article_topics.c
    query = (
        select(article.id, article.url, article.title, article.outlet, article.published_at)
        .add_columns(placed.topic_id, placed.copy_of)
        .select_from(articles)
        .outerjoin(article_topics, and_(placed.article_id == article.id, visible(article_topics)))
        .where(PRESENT)
        .order_by(article.id)
    )
    with (
        atomic_file(path) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
        workspace.read() as connection,
    ):
        rows = connection.execute(query).all()
        for some in chunked(rows, _ARTICLES_AT_ONCE):
            sentences = sentences_of(connection, (row.id for row in some))
            for row in some:
                record = {
                    "id": row.id,
                    "url": row.url,
                    "title": row.title,
                    "outlet": row.outlet,
                    "published": iso_time(row.published_at),
                    "topic": row.topic_id,
                    "copy_of": row.copy_of,
                    "sentences": [sentence.text for sentence in sentences[row.id]],
                }
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return len(rows)
