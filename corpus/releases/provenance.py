"""Where the pairs of a release come from: articles, imports, rounds and models."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import PureWindowsPath
from typing import Any

from sqlalchemy import Connection, Row, func, select

from corpus.formats.grid import Table
from corpus.labelling.round_items import LISTED
from corpus.pairs.sources import PRESENT
from corpus.pairs.withholding import IMPORT_STAGE, SIDES
from corpus.workspace import Workspace
from db.bulk import Among, select_in
from db.tables.labelling import round_items, rounds, votes
from db.tables.models import models
from db.tables.news import article_topics, articles, occurrences
from db.tables.pairs import imported_labels, pairs
from db.tables.readings import readings
from db.tables.work import batches

CITATIONS = {
    "vnpara": "vnPara: Ngo Xuan Bach, Tran Thi Oanh, Nguyen Trung Hai and Tu Minh Phuong. "
    "Paraphrase Identification in Vietnamese Documents. KSE 2015. Labelled by their annotators.",
    "mrpc": "MRPC: William B. Dolan and Chris Brockett. Automatically Constructing a Corpus of "
    "Sentential Paraphrases. IWP 2005. Labelled by their annotators.",
}
# A corrected sentence stands where the published one does.
_POSITION = func.coalesce(occurrences.c.corrects, occurrences.c.position).label("position")
_COLUMNS = {"id": int, "sentence": int, "outlet": str, "url": str, "position": int}
_VIETNAM = timezone(timedelta(hours=7))
_TOPICS_NAMED = 3
_CHOSEN_BY_NO_SCORER = ("random", "held-out", "written", "contrast", LISTED)


def source_table(workspace: Workspace, pair_ids: Collection[int]) -> Table:
    """List each article that has sentence 1 or 2 of a pair, and its place there, from 0."""
    with workspace.read() as connection:
        rows = [
            (row.id, number, row.outlet, row.url or "", row.position)
            for number, row in _occurrences(connection, pair_ids, articles.c.url, _POSITION)
        ]
    return Table(_COLUMNS, sorted(rows))


def provenance_facts(workspace: Workspace, ids: Collection[int], *, text: bool) -> dict[str, Any]:
    """Return the manifest's facts on sources. Topics are named, by a headline, only with `text`."""
    with workspace.read() as connection:
        made = select_in(connection, select(*pairs.c["origin", "wor", "topic_id"]), pairs.c.id, ids)
        used = _batches_used(connection, ids)
        # An edited sentence still belongs to the source that it was made from.
        family = with_ancestors(connection, ids)
        labelling = _labelling(connection, ids)
        latest = max((_day(batch.started_at) for batch in used), default="")
        mined = [pair.wor for pair in made if pair.origin == "mined"]
        news = _news(connection, ids)
        return news | {
            "topics": _topics(connection, [pair.topic_id for pair in made], named=text),
            "holds_news": bool(news["outlets"] or _news(connection, family - set(ids))["outlets"]),
            "lowest_mined_overlap": min(mined, default=None),
            "imports": _distinct(
                {"file": batch.source, "citation": _citation(batch.details)}
                for batch in _batches_used(connection, family)
                if batch.stage == IMPORT_STAGE and not batch.undone_at
            ),
            "generators": _distinct(
                {"model": public_name(batch.details["model"]), "prompt": batch.details["prompt"]}
                for batch in used
                if batch.details.keys() >= {"model", "prompt"}
            ),
            "labelling": labelling,
            "year": max(latest, labelling["last"] or "")[:4],
        }


def models_used(workspace: Workspace, ids: Collection[int]) -> dict[str, Any]:
    """Say how many of the pairs the search had seen, and which scorers chose any of them."""
    read = select(*readings.c["relation", "reader"])
    choosers = select(*models.c["name", "version", "settings", "data_hash"])
    choosers = choosers.outerjoin_from(round_items, models)
    choosers = choosers.where(round_items.c.strategy.not_in(_CHOSEN_BY_NO_SCORER))
    with workspace.read() as connection:
        seen = select_in(connection, read, readings.c.pair_id, ids)
        choices = select_in(connection, choosers, round_items.c.pair_id, ids)
    # Untrained word overlap chooses as if there were no scorer.
    scorers = [one for one in choices if one.data_hash or one.name not in (None, "overlap")]
    readers = [reading.reader for reading in seen if reading.relation]
    versions = sorted({(one.name, one.version) for one in scorers})
    named = {one.settings.get(key) for one in scorers for key in ("encoder", "entailment_model")}
    return {
        "encoded": len(seen),
        "read": len(readers),
        # None stands for readings from before the reader's name was kept.
        "readers": Counter(readers),
        "scorers": [f"{name} version {version}" for name, version in versions],
        "pretrained": sorted(filter(None, named)),
        "chose_without_scorer": len(scorers) < len(choices),
    }


def with_ancestors(connection: Connection, pair_ids: Collection[int]) -> set[int]:
    """Add the pairs from whose sentences these were made, and so on back."""
    family: set[int] = set()
    while new := set(pair_ids) - family:
        family |= new
        parents = select_in(connection, select(pairs.c.parent_id), pairs.c.id, new)
        pair_ids = [row.parent_id for row in parents if row.parent_id]
    return family


def public_name(model: str) -> str:
    """Return a model's name, without the path if it is a local file or folder."""
    return PureWindowsPath(model).name if PureWindowsPath(model).anchor else model


def _occurrences(
    connection: Connection, pair_ids: Collection[int], *more: Any
) -> Iterator[tuple[int, Row[Any]]]:
    """Yield 1 or 2 for each sentence that an article has, with the pair's `id` and the `outlet`."""
    for number, side in enumerate(SIDES, 1):
        query = (
            select(pairs.c.id, articles.c.outlet, *more)
            .join_from(pairs, occurrences, occurrences.c.sentence_id == side)
            .join(articles)
            .where(Among(pairs.c.id, pair_ids), PRESENT)
        )
        yield from ((number, row) for row in connection.execute(query))


def _news(connection: Connection, ids: Collection[int]) -> dict[str, Any]:
    pairs_of, published = defaultdict(set), {}
    for _side, row in _occurrences(
        connection, ids, occurrences.c.article_id, articles.c.published_at
    ):
        pairs_of[row.outlet].add(row.id)
        published[row.article_id] = row.published_at
    dates = [moment for moment in published.values() if moment is not None]
    return {
        "outlets": {outlet: len(pairs_of[outlet]) for outlet in sorted(pairs_of)},
        "articles": {"count": len(published), "dated": len(dates), **_span(dates)},
    }


def _topics(connection: Connection, topic_ids: list[int | None], *, named: bool) -> dict[str, Any]:
    sizes = Counter(sorted(filter(None, topic_ids)))
    leading = [topic for topic, _size in sizes.most_common(_TOPICS_NAMED if named else 0)]
    # A topic goes by the title of its first article.
    titled = select(articles.c.title).where(article_topics.c.article_id == articles.c.id)
    titled = titled.where(PRESENT, articles.c.title != "").order_by(articles.c.id).limit(1)
    titles = (connection.scalar(titled.where(article_topics.c.topic_id == id_)) for id_ in leading)
    return {
        "count": len(sizes),
        "largest": max(sizes.values(), default=0),
        "titles": [title for title in titles if title],
    }


def _labelling(connection: Connection, ids: Collection[int]) -> dict[str, Any]:
    query = select(votes.c.pair_id, votes.c.at, rounds.c.hints).join_from(votes, rounds)
    given = select_in(connection, query.where(rounds.c.kind == "regular"), votes.c.pair_id, ids)
    hinted = {vote.pair_id for vote in given if vote.hints}
    return {"with_hints": len(hinted), **_span([vote.at for vote in given])}


def _span(moments: Sequence[float]) -> dict[str, str | None]:
    ends = {"first": min, "last": max}
    return {name: _day(end(moments)) if moments else None for name, end in ends.items()}


def _day(moment: float) -> str:
    return (datetime.fromtimestamp(0, _VIETNAM) + timedelta(seconds=moment)).date().isoformat()


def _batches_used(connection: Connection, ids: Collection[int]) -> Sequence[Any]:
    """Return the batches that brought any of these pairs or their labels."""
    used = {
        row.batch_id
        for column in (pairs.c.id, imported_labels.c.pair_id, votes.c.pair_id)
        for row in select_in(connection, select(column.table.c.batch_id).distinct(), column, ids)
    }
    return select_in(connection, select(batches).order_by(batches.c.id), batches.c.id, used)


def _distinct(entries: Iterable[dict[str, str]]) -> list[dict[str, str]]:
    return list({tuple(entry.values()): entry for entry in entries}.values())


def _citation(details: dict[str, Any]) -> str:
    return str(details["citation"] or " ".join(CITATIONS[key] for key in details["layouts"]))
