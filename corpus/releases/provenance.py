"""Where the pairs of a release come from: news articles, and imported corpora."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import select

from corpus.compute.parallel import chunked
from corpus.formats.grid import Table, Value
from corpus.imports.storing import IMPORT_STAGE
from corpus.pairs.sources import PRESENT
from corpus.workspace import Workspace
from db.bulk import KEYS_PER_QUERY, select_in
from db.tables.labelling import votes
from db.tables.news import articles, occurrences
from db.tables.pairs import imported_labels, pairs
from db.tables.work import batches

CITATIONS = {
    "vnpara": "vnPara: Ngo Xuan Bach, Tran Thi Oanh, Nguyen Trung Hai and Tu Minh Phuong. "
    "Paraphrase Identification in Vietnamese Documents. KSE 2015. Labelled by their annotators.",
    "mrpc": "MRPC: William B. Dolan and Chris Brockett. Automatically Constructing a Corpus of "
    "Sentential Paraphrases. IWP 2005. Labelled by their annotators.",
}
_COLUMNS = {"id": int, "sentence": int, "outlet": str, "url": str, "position": int}


def text_hash(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()


def source_table(workspace: Workspace, pair_ids: Collection[int]) -> Table:
    """Every article in which sentence 1 or 2 of a pair was seen, and its place there from 0."""

    def rows() -> Iterator[Sequence[Value]]:
        with workspace.read() as connection:
            for some in chunked(sorted(pair_ids), KEYS_PER_QUERY):
                found: list[tuple[Any, ...]] = []
                for number, side in enumerate((pairs.c.sentence1_id, pairs.c.sentence2_id), 1):
                    query = (
                        select(pairs.c.id, *articles.c["outlet", "url"], occurrences.c.position)
                        .join_from(pairs, occurrences, occurrences.c.sentence_id == side)
                        .join(articles)
                        .where(pairs.c.id.in_(some), PRESENT)
                    )
                    found += [
                        (row.id, number, row.outlet, row.url or "", row.position)
                        for row in connection.execute(query)
                    ]
                yield from sorted(found)

    return Table(_COLUMNS, rows())


def imported_corpora(workspace: Workspace, pair_ids: Collection[int]) -> list[dict[str, str]]:
    """The files that brought any of these pairs or their labels, with their citations."""
    with workspace.read() as connection:
        used = {
            row.batch_id
            for column in (pairs.c.id, imported_labels.c.pair_id, votes.c.pair_id)
            for row in select_in(
                connection, select(column.table.c.batch_id).distinct(), column, pair_ids
            )
        }
        imports = select(batches).where(batches.c.stage == IMPORT_STAGE).order_by(batches.c.id)
        return [
            {"file": row.source, "citation": _citation(row.details)}
            for row in connection.execute(imports)
            if row.id in used
        ]


def _citation(details: dict[str, Any]) -> str:
    return str(details["citation"] or " ".join(CITATIONS[key] for key in details["layouts"]))
