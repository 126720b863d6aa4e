"""The pairs that a search may read, as arrays, with a score from their words alone."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import and_, func, or_, select

from corpus.compute.isolation import attempt
from corpus.compute.parallel import chunked
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import Pair
from corpus.workspace import Workspace
from db.bulk import select_in
from db.tables.labelling import round_items
from db.tables.pairs import groups, pairs, sentences
from db.tables.readings import readings
from model.entailment.features import Column, Indices, SyllableSets
from model.entailment.weighing import Probabilities, Weights
from model.search.findings import is_open_to_search
from vietnamese.gist import gist_of

Flags = NDArray[np.bool_]
_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Candidates:
    """Parallel arrays with an entry for each pair."""

    ids: Indices
    wor: Column
    # 0 for train, 1 for dev and 2 for test.
    split: Indices
    # For a pair without a topic, its group stands in.
    topic: Indices
    # Two positions in `texts` for each pair.
    sentences: Indices
    texts: list[str]
    # What this reader has said of the pair, or NaN.
    meaning: Column
    in_a_round: Flags
    disputed: Flags
    # The ids of the pairs that are left out, because the rules fail on one of their sentences.
    set_aside: list[int]

    def pair(self, index: int) -> Pair:
        first, second = self.sentences[index]
        return Pair(self.texts[first], self.texts[second], id=int(self.ids[index]))

    def by_words(self) -> tuple[Probabilities, Column]:
        """Estimate each pair from its words, and give the lengths of its gists, longer first."""
        sets, weights = SyllableSets(self.texts), Weights()
        order = np.argsort(-sets.lengths[self.sentences], axis=1, kind="stable")
        ordered = np.take_along_axis(self.sentences, order, axis=1)
        parts = [
            weights.probabilities("words", sets.compare(*ordered[start : start + _PAIRS_AT_ONCE].T))
            for start in range(0, len(ordered), _PAIRS_AT_ONCE)
        ]
        return Probabilities.joined(parts), sets.lengths[ordered]


def load_candidates(workspace: Workspace, reader: str) -> Candidates:
    """Read the candidates, and the pairs of rounds, whose readings the retrained model needs."""
    verdict = verdicts().c
    in_a_round = pairs.c.id.in_(select(round_items.c.pair_id))
    disputed = pairs.c.id.in_(select(verdict.pair_id).where(verdict.state == "disputed"))
    query = (
        select(
            *pairs.c["id", "wor", "sentence1_id", "sentence2_id"],
            groups.c.split == "dev",
            groups.c.split == "test",
            func.coalesce(pairs.c.topic_id, -groups.c.root_id),
            readings.c.meaning,
            in_a_round,
            disputed,
        )
        .join_from(pairs, groups)
        .outerjoin(readings, and_(readings.c.pair_id == pairs.c.id, readings.c.reader == reader))
        .where(or_(is_open_to_search(), and_(usable(), or_(in_a_round, disputed))))
        .order_by(pairs.c.id)
    )
    with workspace.read() as connection:
        rows = chunked(map(tuple, connection.execute(query)), _PAIRS_AT_ONCE)
        empty = np.empty((0, len(query.selected_columns)))
        table = np.concatenate([empty, *(np.array(some, dtype=float) for some in rows)])
        wanted, positions = np.unique(table[:, 2:4].astype(np.int64), return_inverse=True)
        found = select_in(
            connection, select(*sentences.c["id", "text"]), sentences.c.id, wanted.tolist()
        )
        texts = {sentence_id: text for sentence_id, text in found}
    ordered = [texts[sentence_id] for sentence_id in wanted.tolist()]
    readable = np.array([bool(attempt(partial(gist_of, text), text)) for text in ordered], bool)
    positions = positions.reshape(-1, 2)
    kept = readable[positions].all(axis=1)
    ids, wor, _first, _second, dev, test, topic, meaning, queued, in_dispute = table[kept].T
    return Candidates(
        ids=ids.astype(np.int64),
        wor=wor,
        split=(dev + 2 * test).astype(np.int64),
        topic=topic.astype(np.int64),
        sentences=positions[kept],
        texts=[text if good else "" for text, good in zip(ordered, readable, strict=True)],
        meaning=meaning,
        in_a_round=queued == 1,
        disputed=in_dispute == 1,
        set_aside=table[~kept, 0].astype(np.int64).tolist(),
    )
