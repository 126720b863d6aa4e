"""A workspace's imports of pairs, labels, articles and saved pages, and the demo."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, Select, distinct, func, select, union_all

from corpus.errors import NotFound
from corpus.language import _
from corpus.pairs.withholding import IMPORT_STAGE
from corpus.workspace import Workspace
from db.tables.imports import import_claims
from db.tables.news import article_imports, articles
from db.tables.work import batches

ARTICLES_STAGE = "import_articles"
DEMO = "demo"
Kind = Literal["pairs", "labels", "articles", "demo"]


@dataclass(frozen=True, slots=True)
class PastImport:
    """An earlier import. Its counts include what the workspace already had."""

    id: int
    name: str
    kind: Kind
    at: float
    undone_at: float | None
    pairs: int
    # Annotators' own labels.
    labels: int
    articles: int
    # The base corpus that it brought.
    base: str | None


_IMPORTS = select(batches).where(
    batches.c.stage.in_([IMPORT_STAGE, ARTICLES_STAGE]), batches.c.state == "done"
)


def list_imports(workspace: Workspace) -> list[PastImport]:
    """Return the workspace's imports, the latest first."""
    with workspace.read() as connection:
        return _described(connection, _IMPORTS.order_by(batches.c.id.desc()))


def get_import(connection: Connection, import_id: int) -> PastImport:
    if found := _described(connection, _IMPORTS.where(batches.c.id == import_id)):
        return found[0]
    raise NotFound(_("There is no import {number}. Look at the list of imports.", number=import_id))


def overlapping_imports(connection: Connection, past: PastImport) -> list[str]:
    """Name the other imports, not undone, that brought some of this one's pairs or articles."""
    brought = union_all(
        select(articles.c.id, articles.c.batch_id).where(articles.c.batch_id.is_not(None)),
        select(article_imports.c.article_id, article_imports.c.batch_id),
    ).subquery()
    item, by = brought.c if past.articles else import_claims.c["pair_id", "batch_id"]
    sharing = select(by).where(item.in_(select(item).where(by == past.id).correlate(None)))
    others = _IMPORTS.where(batches.c.id.in_(sharing), batches.c.id != past.id)
    rows = connection.execute(others.where(batches.c.undone_at.is_(None)).order_by(batches.c.id))
    return [f"{row.id} ({row.source})" for row in rows]


def _described(connection: Connection, wanted: Select[Any]) -> list[PastImport]:
    ids = wanted.with_only_columns(batches.c.id).order_by(None)

    def counts(table: Any, counted: Any) -> Counter[int]:
        query = select(table.c.batch_id, counted).where(table.c.batch_id.in_(ids))
        return Counter({id_: n for id_, n in connection.execute(query.group_by(table.c.batch_id))})

    pairs = counts(import_claims, func.count(distinct(import_claims.c.pair_id)))
    labels = counts(import_claims, func.count(import_claims.c.person_id))
    read = counts(articles, func.count()) + counts(article_imports, func.count())
    return [
        PastImport(
            *(row.id, row.source, _kind(row, labels[row.id]), row.started_at, row.undone_at),
            *(pairs[row.id], labels[row.id], read[row.id], row.details.get("base") or None),
        )
        for row in connection.execute(wanted)
    ]


def _kind(row: Row[Any], labels: int) -> Kind:
    if row.stage == IMPORT_STAGE:
        return "labels" if labels else "pairs"
    return "demo" if row.source == DEMO else "articles"
