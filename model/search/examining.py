"""How the search examines a pair: a score by sentence vectors, then a reading."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields, replace

import numpy as np
from sqlalchemy import delete, select

from corpus.compute.parallel import chunked
from corpus.records import Pair, Progress, no_progress
from corpus.relations import Relation
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.bulk import insert_rows
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.entailment.features import Column, Features, longer_first, word_features
from model.entailment.reader import EntailmentReader, Reader, Verdict
from model.entailment.weighing import Probabilities, Weights
from model.neural.cosines import pair_cosines
from model.neural.encoding import encoder_name
from model.search.settings import SearchSettings
from vietnamese.conflicts import find_conflicts
from vietnamese.gist import gist_of


@dataclass(frozen=True)
class Reading:
    """A row of the `readings` table, which describes the columns."""

    cosine: float
    conflicts: int
    meaning: float
    forward: float | None = None
    backward: float | None = None
    contradiction: float | None = None
    relation: Relation | None = None
    reader: str | None = None
    state: bytes | None = None

    def with_verdict(self, verdict: Verdict, reader: Reader) -> "Reading":
        return replace(self, **asdict(verdict), reader=reader.name)


@dataclass(frozen=True)
class VectorScore:
    """What is known of one pair before it is read. The ranker learns from its `measures`."""

    reading: Reading
    measures: Column
    probabilities: Probabilities


def vector_features(
    ordered: Sequence[tuple[str, str]], encoder: str, progress: Progress = no_progress
) -> Features:
    """Measure pairs of (longer, shorter) by their words and the cosine of their gists."""
    gists = [Pair(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
    return word_features(ordered) | {
        "cosine": pair_cosines(gists, encoder=encoder, progress=progress)
    }


def score_by_vectors(
    some: Sequence[Pair], encoder: str, progress: Progress = no_progress
) -> list[VectorScore]:
    if not some:
        return []
    ordered = [longer_first(pair.sentence1, pair.sentence2) for pair in some]
    features = vector_features(ordered, encoder, progress)
    probabilities = Weights().probabilities("vectors", features, encoder_name(encoder))
    measures, paraphrase = np.column_stack(list(features.values())), probabilities.paraphrase
    return [
        VectorScore(
            Reading(
                float(features["cosine"][index]),
                sum(conflict.is_clash for conflict in find_conflicts(*both)),
                float(paraphrase[index]),
            ),
            measures[index],
            probabilities.row(index),
        )
        for index, both in enumerate(ordered)
    ]


def examine(
    some: Sequence[Pair], settings: SearchSettings, *, progress: Progress = no_progress
) -> list[Reading]:
    """Return what the search would store for each pair once it had read it."""
    reader = EntailmentReader(settings.entailment_model)
    scores = score_by_vectors(some, settings.encoder, progress)
    verdicts = reader.read(some, thoroughly=False, progress=progress)
    return [
        one.reading.with_verdict(verdict, reader)
        for one, verdict in zip(scores, verdicts, strict=True)
    ]


def store_readings(workspace: Workspace, found: Mapping[int, Reading]) -> int:
    """Store readings by pair id and count the new ones. A verdict is never lost."""
    columns, new = ["pair_id", *(field.name for field in fields(Reading))], 0
    for ids in chunked(found, ROWS_PER_WRITE):
        known = select(pairs.c.id, readings.c.pair_id, readings.c.relation).outerjoin(readings)
        with short_write(workspace) as connection:
            # A pair may have been taken down meanwhile.
            rows = connection.execute(known.where(pairs.c.id.in_(ids))).all()
            kept = [row.id for row in rows if found[row.id].relation or not row.relation]
            connection.execute(delete(readings).where(readings.c.pair_id.in_(kept)))
            insert_rows(connection, readings, columns, [(n, *astuple(found[n])) for n in kept])
        new += sum(row.pair_id is None for row in rows)
    return new
