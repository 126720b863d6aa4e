"""Taking an article down, and excluding an outlet. Each is one transaction: all or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, func, insert, literal, select

from corpus.errors import NotFound, UserError
from corpus.exports.downloads import discard_downloads
from corpus.language import _
from corpus.pairs.erasing import erase_articles, erase_from_files, erase_sentences
from corpus.pairs.sources import belongs_to
from corpus.pairs.takedowns import note_takedowns
from corpus.pairs.withholding import review_pairs
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import batch
from crawler.articles.leftovers import find_leftovers
from crawler.articles.store import address_key
from crawler.outlets.addresses import typed_url
from crawler.outlets.catalogue import addresses_since_moving, credited_outlet, outlet_named
from crawler.outlets.settings import known_outlets
from db.tables.news import articles, excluded_outlets, occurrences
from db.tables.pairs import sentences

_STAGE = "takedown"


@dataclass(frozen=True)
class TakenDown:
    """What a takedown did. `kept_sentences` are also in another article or an imported pair."""

    withheld: int
    erased_sentences: int
    kept_sentences: int
    # What still holds the text: see `Leftovers`.
    copies: list[str]
    releases: list[str]
    backups: list[str]


@dataclass(frozen=True)
class Excluded:
    """How many `pairs` were withheld or given back, and the outlet's `hosts` that have articles."""

    pairs: int
    hosts: list[str]


def take_down(workspace: Workspace, article: str, *, progress: Progress = no_progress) -> TakenDown:
    """Erase the article with this address or number for good, and withhold its pairs."""
    with batch(workspace, _STAGE, progress=progress), workspace.write() as connection:
        keys: Sequence[bytes] = keys_of_address(workspace, article)
        if article.isdecimal() and len(article) < 10:
            keys = connection.scalars(select(articles.c.key).filter_by(id=int(article))).all()
        if not (ids := erase_articles(connection, keys)):
            raise NotFound(
                _("There is no article {name}. Check it on the Topics page.", name=article)
            )
        left = find_leftovers(workspace, connection, ids)
        withheld, erased = review_pairs(connection), erase_sentences(connection)
        own = select(occurrences.c.sentence_id).where(occurrences.c.article_id.in_(ids))
        kept = select(func.count()).where(sentences.c.id.in_(own), sentences.c.text != "")
        result = TakenDown(len(withheld), len(erased), connection.scalars(kept).one(), *left)
    note_takedowns(workspace)
    discard_downloads(workspace)
    erase_from_files(workspace, erased)
    return result


def keys_of_address(workspace: Workspace, typed: str) -> list[bytes]:
    """Return the keys that the article at this address may have, before or after a move."""
    addresses = addresses_since_moving(typed_url(typed) or "", known_outlets(workspace))
    return list(filter(None, map(address_key, addresses)))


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
    note_takedowns(workspace)
    if excluded:
        discard_downloads(workspace)
    return result


def _hosts_of(connection: Connection, host: str) -> list[str]:
    """List the hosts under this one that have articles, or else those that are excluded."""
    columns = (articles.c.outlet, excluded_outlets.c.outlet)
    with_articles, excluded = (
        sorted(connection.scalars(select(one).where(belongs_to(one, literal(host))).distinct()))
        for one in columns
    )
    return (with_articles or excluded) if host else []
