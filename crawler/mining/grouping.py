"""The first half of a mining run: reading the new articles and giving each its topic."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from corpus.compute.isolation import attempt
from corpus.compute.parallel import chunked, map_chunks
from corpus.language import _
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.batches import Batch, short_write
from crawler.mining.linkage import group_articles
from crawler.mining.reading import Collection, sentences_of, titles_of
from crawler.mining.sketches import sketch_sentences
from crawler.mining.terms import term_vector, vector_matrix
from crawler.mining.usable import ArticleSentence, judge_sentences
from db.bulk import insert_rows, next_id
from db.tables.news import article_prints, topics

_ARTICLES_PER_CHUNK = 500
_PRINTS_PER_WRITE = 200
_SECONDS_A_DAY = 86_400

Text = tuple[str, list[ArticleSentence]]


def examine_new_articles(batch: Batch, collection: Collection, progress: Progress) -> None:
    """Work out and store the terms and sketches of the collection's new articles."""
    new_ids = collection.ids[collection.first_new :]
    for examined, dropped in map_chunks(_examine_all, _texts(batch.workspace, new_ids)):
        collection.terms += [terms for terms, _sketches in examined]
        collection.sketches += [sketches for _terms, sketches in examined]
        batch.dropped += dropped
        progress(
            _("Reading new articles"), len(collection.terms) - collection.first_new, len(new_ids)
        )

    prints = list(zip(collection.ids, collection.terms, collection.sketches, strict=True))
    columns = ("article_id", "terms", "sketches", "batch_id")
    for some in chunked(prints[collection.first_new :], _PRINTS_PER_WRITE):
        with short_write(batch.workspace) as connection:
            insert_rows(connection, article_prints, columns, [(*row, batch.id) for row in some])


def assign_topics(batch: Batch, collection: Collection, threshold: float) -> int:
    """Add the new articles' topics to the collection, and return how many are new."""
    first_rows = group_articles(
        vector_matrix(collection.terms),
        np.array(collection.published, float) / _SECONDS_A_DAY,
        np.array(collection.topics, np.int64),
        threshold=threshold,
    )[collection.first_new :].tolist()
    founders = sorted({row for row in first_rows if row >= collection.first_new})
    with batch.workspace.read() as connection:
        new_topics = {row: id_ for id_, row in enumerate(founders, next_id(connection, topics))}
    collection.topics += [new_topics.get(row) or collection.topics[row] for row in first_rows]
    batch.insert(topics, ("id", "title"), ((id_, "") for id_ in new_topics.values()))
    return len(new_topics)


def _texts(workspace: Workspace, article_ids: Sequence[int]) -> Iterator[list[Text]]:
    for some in chunked(article_ids, _ARTICLES_PER_CHUNK):
        with workspace.read() as connection:
            titles, sentences = titles_of(connection, some), sentences_of(connection, some)
        yield [(titles[id_], sentences[id_]) for id_ in some]


def _examine_all(texts: list[Text]) -> tuple[list[tuple[bytes, bytes]], Counter[str]]:
    """Return each article's terms and sketches, and the reasons for what was left out."""
    examined = []
    dropped: Counter[str] = Counter()
    for title, sentences in texts:
        text = "\n".join(sentence.text for sentence in sentences)
        found = attempt(partial(_examine, title, sentences), text, title)
        terms, sketches, reasons = found or (b"", b"", ["unreadable_article"] * len(sentences))
        examined.append((terms, sketches))
        dropped.update(reasons)
    return examined, dropped


def _examine(title: str, sentences: list[ArticleSentence]) -> tuple[bytes, bytes, list[str]]:
    reasons = list(judge_sentences(sentences))
    usable = [s for s, reason in zip(sentences, reasons, strict=True) if reason is None]
    sketches = sketch_sentences([s.id for s in usable], [s.text for s in usable])
    return term_vector(title, sentences), sketches, list(filter(None, reasons))
