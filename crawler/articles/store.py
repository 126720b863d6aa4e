"""Storing articles: one at a time for the crawler, many under a batch for an import."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection, select, update

from corpus.compute.isolation import attempt
from corpus.compute.parallel import chunked, chunked_by_weight, map_chunks
from corpus.imports.history import ARTICLES_STAGE
from corpus.language import _
from corpus.pairs.erasing import erased_wordings
from corpus.pairs.sentences import Sentence, store_sentences
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, batch, short_write
from corpus.workspace.drops import record_drops
from crawler import reasons
from crawler.articles.article import Article, numbered_sentences
from crawler.outlets.addresses import outlet_of, url_key
from crawler.text.paragraphs import clean_paragraphs
from db.bulk import insert_rows, next_id, select_in
from db.tables.news import KEY_BYTES, article_imports, articles, occurrences
from vietnamese.spelling import display_text, sentence_key

CLEANING_STAGE = "cleaning"
# A long investigative article has some 30,000 characters.
MAX_ARTICLE_CHARACTERS = 500_000
MAX_TITLE_CHARACTERS = 500
_ARTICLES_PER_CHUNK = 500
_COLUMNS = ("id", "key", "url", "outlet", "title", "text", "published_at", "stored_at", "batch_id")


@dataclass(frozen=True, slots=True)
class Prepared:
    """An article ready to store. Each sentence comes with the number of its paragraph."""

    article: Article
    key: bytes
    sentences: list[tuple[int, Sentence]]


@dataclass(frozen=True, slots=True)
class Imported:
    stored: int
    dropped: dict[str, int]


def address_key(url: str) -> bytes | None:
    """Return the `key` of the article at this address, however it was linked to."""
    return _digest(key) if (key := url_key(url)) else None


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()


def prepare(article: Article) -> Prepared:
    """Split an article into sentences. This is slow, so do it before the transaction."""
    url = article.url or ""
    key = address_key(url) or _digest(url + sentence_key(" ".join(article.paragraphs)).hex())
    title = display_text(article.title[:MAX_TITLE_CHARACTERS])
    return Prepared(
        replace(article, title=title, outlet=article.outlet or outlet_of(url)),
        key,
        [(paragraph, Sentence.of(text)) for paragraph, text in numbered_sentences(article)],
    )


def import_articles(
    workspace: Workspace,
    items: Iterable[Article | str],
    *,
    source: str = "",
    progress: Progress = no_progress,
) -> Imported:
    """Clean and store all of them or none. An item that is a string is a reason for a drop."""
    stored = 0
    cleaned: Counter[str] = Counter()
    with batch(workspace, ARTICLES_STAGE, source, progress=progress) as current:
        chunks = chunked(items, _ARTICLES_PER_CHUNK)
        for ready, dropped, removed in map_chunks(_clean_and_prepare, chunks):
            current.dropped += dropped
            for some in chunked_by_weight(ready, _count_rows, ROWS_PER_WRITE):
                with short_write(workspace) as connection:
                    refusals = store_articles(connection, some, current.id)
                stored += refusals.count(None)
                current.dropped.update(filter(None, refusals))
                cleaned["not_the_story"] += sum(
                    removed[one.key] for one, why in zip(some, refusals, strict=True) if not why
                )
                progress(_("Storing articles"), stored, 0)
        current.last_steps.append(lambda last: record_drops(last, CLEANING_STAGE, source, cleaned))
        result = Imported(stored, dict(current.dropped))
        if current.dropped[reasons.ALREADY_STORED] and not stored:
            current.dropped.clear()  # they were counted when the file first came
    return result


def _clean_and_prepare(
    items: list[Article | str],
) -> tuple[list[Prepared], Counter[str], dict[bytes, int]]:
    """Return the articles ready to store, the drops, and how many paragraphs each one lost."""
    ready, removed = [], {}
    dropped: Counter[str] = Counter()
    for item in items:
        if isinstance(item, str):
            dropped[item] += 1
        elif sum(map(len, item.paragraphs)) > MAX_ARTICLE_CHARACTERS:
            dropped["too_long"] += 1
        elif one := attempt(partial(_cleaned, item), "\n".join(item.paragraphs), item.url):
            ready.append(one)
            removed[one.key] = len(item.paragraphs) - len(one.article.paragraphs)
        else:
            dropped[reasons.UNREADABLE] += 1
    return ready, dropped, removed


def _cleaned(article: Article) -> Prepared:
    return prepare(replace(article, paragraphs=tuple(clean_paragraphs(article.paragraphs))))


def _count_rows(one: Prepared) -> int:
    """Count the rows that storing an article adds: itself, and each sentence and occurrence."""
    return 1 + 2 * len(one.sentences)


def store_articles(
    connection: Connection, some: list[Prepared], batch_id: int | None = None
) -> list[str | None]:
    """Store them within the caller's transaction, and return why each was dropped, or None."""
    query = select(*articles.c["id", "key", "batch_id", "taken_down_at"])
    stored = list(select_in(connection, query, articles.c.key, [one.key for one in some]))
    known = {
        r.key: reasons.TAKEN_DOWN if r.taken_down_at else reasons.ALREADY_STORED for r in stored
    }
    brought_before = {row.id for row in stored if row.batch_id not in (None, batch_id)}
    _note_brought_again(connection, brought_before, batch_id)
    refusals: list[str | None] = []
    new: dict[int, Prepared] = {}
    first_id = next_id(connection, articles)
    erased = erased_wordings(connection)
    for one in some:
        # A story that was taken down may come again under another address, or under none.
        again = sum(sentence.wording in erased for _paragraph, sentence in one.sentences)
        if again and 2 * again >= len(one.sentences):
            known.setdefault(one.key, reasons.TAKEN_DOWN)
        refusals.append(known.get(one.key) or (None if one.sentences else reasons.NO_TEXT))
        if refusals[-1] is None:
            known[one.key] = reasons.ALREADY_STORED
            new[first_id + len(new)] = one
    insert_rows(connection, articles, _COLUMNS, [_row(*item, batch_id) for item in new.items()])
    found = [sentence for one in new.values() for _paragraph, sentence in one.sentences]
    sentence_ids = iter(store_sentences(connection, found, batch_id=batch_id))
    places = [
        (article_id, position, paragraph, next(sentence_ids))
        for article_id, one in new.items()
        for position, (paragraph, _sentence) in enumerate(one.sentences)
    ]
    columns = ("article_id", "position", "paragraph", "sentence_id")
    insert_rows(connection, occurrences, columns, places)
    return refusals


def _note_brought_again(connection: Connection, ids: set[int], batch_id: int | None) -> None:
    """Record that these imported articles have a second source, and so outlast an undo."""
    if ids and batch_id is None:
        connection.execute(update(articles).where(articles.c.id.in_(ids)).values(batch_id=None))
    elif ids:
        noted = select(article_imports.c.article_id).filter_by(batch_id=batch_id)
        ids -= set(connection.scalars(noted.where(article_imports.c.article_id.in_(ids))))
        rows = [(article_id, batch_id) for article_id in ids]
        insert_rows(connection, article_imports, ("article_id", "batch_id"), rows)


def _row(article_id: int, one: Prepared, batch_id: int | None) -> tuple[object, ...]:
    article = one.article
    described = (article.url, article.outlet, article.title, "\n".join(article.paragraphs))
    return (article_id, one.key, *described, article.published, time.time(), batch_id)
