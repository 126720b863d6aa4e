"""Giving the candidates a model's scores: first those that a round could take next."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, and_, case, func, select

from corpus.compute.isolation import map_skipping_failures
from corpus.compute.parallel import chunked
from corpus.labelling.members import is_open
from corpus.language import _
from corpus.pairs.bands import is_near_copy
from corpus.pairs.final_labels import is_candidate, select_pairs
from corpus.pairs.scores import score_by, store_scores
from corpus.records import Pair, Progress
from corpus.text.tagging import tag_sentences
from corpus.workspace import Workspace
from corpus.workspace.batches import taking_turns
from db.bulk import select_in
from db.tables.labelling import round_items, rounds
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.base import HARMLESS_PAIR, Scorer, sentences_of
from model.search.findings import IS_READ
from model.training.store import StoredModel, load_scorer

# More than a suggested round takes, and few enough for the Siamese model to score in a minute.
NEXT_PAIRS = 500
_PAIRS_TAGGED_AT_ONCE = 100_000
Scored = list[tuple[int, float]]


def unscored(model_id: int) -> ColumnElement[bool]:
    return and_(is_candidate(), score_by(model_id).is_(None))


def count_scored(workspace: Workspace, model_id: int) -> int:
    with workspace.read() as connection:
        counted = select(func.count(score_by(model_id))).select_from(pairs).where(is_candidate())
        return connection.scalars(counted).one()


def pair_ids(workspace: Workspace, wanted: ColumnElement[bool]) -> list[int]:
    """Return the ids of the wanted pairs in order, which keeps those of one sentence together."""
    with workspace.read() as connection:
        return list(connection.scalars(select(pairs.c.id).where(wanted).order_by(pairs.c.id)))


def next_candidates(workspace: Workspace, wanted: ColumnElement[bool]) -> list[int]:
    """List the pairs in open rounds, then the search's best finds, then the most alike in words."""
    queued = pairs.c.id.in_(select(round_items.c.pair_id).join(rounds).where(is_open))
    order = (
        case((queued, 0), (is_near_copy(pairs.c.wor), 3), (IS_READ, 1), else_=2),
        func.coalesce(readings.c.meaning, pairs.c.wor).desc(),
        pairs.c.id,
    )
    query = select(pairs.c.id).outerjoin(readings).where(wanted).order_by(*order)
    with workspace.read() as connection:
        return list(connection.scalars(query.limit(NEXT_PAIRS)))


def scores_of(workspace: Workspace, scorer: Scorer[Any], ids: Sequence[int]) -> Scored:
    """Return each pair's id and score. A pair on which the model fails has none."""
    found = _read(workspace, ids)
    given = scorer.score_usable(found).tolist()
    both = zip(found, given, strict=True)
    return [(pair.id or 0, score) for pair, score in both if not np.isnan(score)]


class CandidateScorer:
    """Scores the candidates with a stored model. It stores as it goes, and so can be resumed."""

    def __init__(self, workspace: Workspace, stored: StoredModel, progress: Progress) -> None:
        self._workspace, self._stored, self._progress = workspace, stored, progress
        self._report = _("Scoring candidates"), 0, 0
        # The model's own steps begin anew for each chunk, which would make the bar jump back.
        self.scorer = load_scorer(workspace, stored, progress=lambda *_own: progress(*self._report))
        self._tried: set[int] = set()
        self.scored = 0

    def score_next(self) -> None:
        """Score the candidates that a round is likeliest to take."""
        self._progress(*self._report)
        ids = next_candidates(self._workspace, unscored(self._stored.id))
        self._tried.update(ids)
        self._store(ids)

    def score_the_rest(
        self, is_wanted: Callable[[StoredModel], bool] = lambda _model: True
    ) -> None:
        """Score all other candidates, for as long as the model is wanted."""
        waiting = _("Waiting for other scoring to end")
        with taking_turns(self._workspace, "scoring", waiting, self._progress):
            lacking = pair_ids(self._workspace, unscored(self._stored.id))
            for some in self._paced([id_ for id_ in lacking if id_ not in self._tried]):
                if not is_wanted(self._stored):
                    return
                self._store(some)

    def _paced(self, ids: list[int]) -> Iterator[list[int]]:
        """Yield a chunk at a time, and report how far the whole has come."""
        # Tagging spreads over the cores only when it is given many sentences at once.
        for some in chunked(ids, _PAIRS_TAGGED_AT_ONCE) if self._stored.entry.reads_tags else ():
            sentences = dict(enumerate(sentences_of(_read(self._workspace, some))))
            tag = partial(tag_sentences, progress=self._progress)
            map_skipping_failures(tag, sentences, control=HARMLESS_PAIR.sentence1)
        began, done = time.monotonic(), 0
        stage = _("Scoring candidates with {model}", model=self._stored.name)
        for some in chunked(ids, self._stored.entry.pairs_at_once):
            self._report = stage, done, len(ids)
            self._progress(*self._report)
            yield some
            done += len(some)
            stage = _(
                "Scoring candidates with {model}, about {minutes:,} {minutes:minute|minutes} left",
                model=self._stored.name,
                minutes=math.ceil((time.monotonic() - began) * (len(ids) - done) / done / 60),
            )

    def _store(self, ids: Sequence[int]) -> None:
        found = scores_of(self._workspace, self.scorer, ids)
        store_scores(self._workspace, self._stored.id, found)
        self.scored += len(found)


def _read(workspace: Workspace, ids: Sequence[int]) -> list[Pair]:
    with workspace.read() as connection:
        rows = select_in(connection, select_pairs(), pairs.c.id, ids)
        return [Pair(row.sentence1, row.sentence2, id=row.id) for row in rows]
