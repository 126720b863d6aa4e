"""Taking an article down, and excluding an outlet. Each is one transaction: all or nothing."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, func, insert, literal, select, update

from corpus.compute.cache import forget
from corpus.errors import NotFound, UserError
from corpus.exports.downloads import discard_downloads
from corpus.language import _
from corpus.pairs.erasing import erase_sentences
from corpus.pairs.sources import belongs_to
from corpus.pairs.withholding import review_pairs
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import batch
from crawler.articles.store import KEY_BYTES, address_key
from crawler.outlets.addresses import typed_url
from crawler.outlets.catalogue import addresses_since_moving, credited_outlet, outlet_named
from crawler.outlets.settings import known_outlets
from db.tables.news import (
    article_prints,
    article_topics,
    articles,
    excluded_outlets,
    occurrences,
    topics,
)
from db.tables.pairs import sentences

_STAGE = "takedown"


@dataclass(frozen=True)
class TakenDown:
    """`kept_sentences` are those that another article or an imported pair also has."""

    withheld: int
    erased_sentences: int
    kept_sentences: int


@dataclass(frozen=True)
class Excluded:
    """`pairs` were withheld or given back, and `hosts` are the outlet's that have articles."""

    pairs: int
    hosts: list[str]


def take_down(workspace: Workspace, article: str, *, progress: Progress = no_progress) -> TakenDown:
    """Erase the article with this address or number for good, and withhold its pairs."""
    with batch(workspace, _STAGE, progress=progress), workspace.write() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA secure_delete=ON")
        ids = _erase_articles(connection, article, keys_of_address(workspace, article))
        withheld, erased = review_pairs(connection), erase_sentences(connection)
        own = select(occurrences.c.sentence_id).where(occurrences.c.article_id.in_(ids))
        kept = select(func.count()).where(sentences.c.id.in_(own), sentences.c.text != "")
        result = TakenDown(len(withheld), len(erased), connection.scalars(kept).one())
    discard_downloads(workspace)
    forget(erased)
    return result


def keys_of_address(workspace: Workspace, typed: str) -> list[bytes]:
    """Return the keys that the article at this address may have, before or after a move."""
    addresses = addresses_since_moving(typed_url(typed) or "", known_outlets(workspace))
    return list(filter(None, map(address_key, addresses)))


def _erase_articles(connection: Connection, article: str, keys: list[bytes]) -> list[int]:
    """Erase the article with its retracted twins, whose keys begin with its own."""
    if article.isdecimal() and len(article) < 10:
        keys = [connection.scalar(select(articles.c.key).where(articles.c.id == int(article)))]
    ids: list[int] = []
    for key in (key[:KEY_BYTES] for key in keys if key):
        twins = select(articles.c.id).where(articles.c.key.between(key, key + b"\xff" * 4))
        if found := connection.scalars(twins.order_by(articles.c.key)).all():
            # Under its plain key it keeps the address from being stored again.
            connection.execute(update(articles).where(articles.c.id == found[0]).values(key=key))
            ids += found
    if not ids:
        raise NotFound(_("There is no article {name}. Check it on the Topics page.", name=article))
    blank = {"taken_down_at": time.time(), "title": "", "text": ""}
    connection.execute(update(articles).where(articles.c.id.in_(ids)).values(blank))
    connection.execute(delete(article_prints).where(article_prints.c.article_id.in_(ids)))
    its_topics = select(article_topics.c.topic_id).where(article_topics.c.article_id.in_(ids))
    connection.execute(update(topics).where(topics.c.id.in_(its_topics)).values(title=""))
    return ids


def set_excluded(
    workspace: Workspace, outlet: str, *, excluded: bool, progress: Progress = no_progress
) -> Excluded:
    """Exclude an outlet with its subdomains, or take it back. Name it by host or by name."""
    outlets = known_outlets(workspace)
    with batch(workspace, _STAGE, progress=progress), workspace.write() as connection:
        host = outlet
        # A file may have given a plain name as the outlet of its articles.
        if not connection.scalar(select(exists().where(articles.c.outlet == outlet))):
            named = outlet_named(outlet, outlets)
            host = named.host if named else credited_outlet(typed_url(outlet) or "", outlets)
        if not (hosts := _hosts_of(connection, host)):
            raise NotFound(
                _("No article is from {name}. Give a host, such as vnexpress.net.", name=outlet)
            )
        listed = excluded_outlets.c.outlet
        connection.execute(delete(excluded_outlets).where(belongs_to(listed, literal(host))))
        if excluded:
            connection.execute(insert(excluded_outlets).values(outlet=host))
        elif whole := connection.scalar(select(listed).where(belongs_to(literal(host), listed))):
            raise UserError(
                _("{name} is part of {whole}. Take that one back in.", name=host, whole=whole)
            )
        result = Excluded(len(review_pairs(connection)), hosts)
    if excluded:
        discard_downloads(workspace)
    return result


def _hosts_of(connection: Connection, host: str) -> list[str]:
    query = select(articles.c.outlet).where(belongs_to(articles.c.outlet, literal(host)))
    return sorted(connection.scalars(query.distinct())) if host else []
