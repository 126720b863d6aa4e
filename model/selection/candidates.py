"""Reading a pool of candidates from the workspace: a sample, and the most promising pairs."""

from typing import Any

import numpy as np
from numpy.random import Generator
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    and_,
    cast,
    func,
    literal,
    select,
    union_all,
)

from corpus.labelling.members import is_open
from corpus.labelling.round_items import is_untouched
from corpus.pairs.bands import HIGH, LOW, MIDDLE, overlap_band
from corpus.pairs.final_labels import select_pairs, usable
from corpus.pairs.scores import pre_score, score_by
from db.bulk import NotAmong, select_in
from db.tables.labelling import label_events, round_items, rounds, rulings, votes
from db.tables.models import model_activations, models
from db.tables.pairs import groups, imported_labels, pairs
from db.tables.readings import readings
from model.features.evidence import length_ratio
from model.scorers import EVIDENCE
from model.search.findings import IS_READ
from model.selection.pool import MinedPair, Pool
from model.selection.strategies import HELD_OUT, STRATEGIES

_PRIME = 2**31 - 1


def queued_pairs(refilled: int | None = None) -> Select[int]:
    """Select the pairs in open rounds, except those that round `refilled` is about to give up."""
    queued = select(round_items.c.pair_id).join_from(round_items, rounds).where(is_open)
    return queued if refilled is None else queued.where(~replaceable(refilled))


def replaceable(round_id: int) -> ColumnElement[bool]:
    """Filter a round's items for those that a strategy chose and that nobody has been given."""
    by_strategy = round_items.c.strategy.in_([*STRATEGIES, HELD_OUT])
    return and_(is_untouched(round_id), by_strategy, round_items.c.labels == 0)


def is_free(queued: Select[int]) -> ColumnElement[bool]:
    """Filter for the pairs that have no label or answer of any kind, and are in no open round."""
    touched = (select(t.c.pair_id) for t in (label_events, votes, rulings, imported_labels))
    taken = union_all(queued, *touched).subquery()
    return and_(usable(), NotAmong(pairs.c.id, select(taken.c.pair_id)))


def is_written() -> ColumnElement[bool]:
    """Filter for what a person or a model wrote in this workspace."""
    return and_(pairs.c.parent_id > 0, pairs.c.origin.in_(["written", "generated"]))


def shortlist(
    connection: Connection, queued: Select[int], size: int, rng: Generator
) -> dict[int, bool]:
    """Return the ids of free pairs, each with whether it is in the uniform sample of `size`.

    A uniform sample of a million pairs holds few of the rare kinds, so those are listed apart.
    """
    # A random linear hash orders the pairs: unlike random(), it follows the seed.
    factor, offset = rng.integers(1, _PRIME, 2).tolist()
    written = select(pairs.c.id).where(is_written()).correlate(None)
    free = (
        select(
            pairs.c.id,
            overlap_band().label("band"),
            pre_score().label("score"),
            readings.c.meaning,
            IS_READ.label("read"),
            groups.c.split,
            ((cast(pairs.c.id, BigInteger) * factor + offset) % _PRIME).label("lot"),
        )
        .join_from(pairs, groups)
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .where(is_free(queued), pairs.c.origin != "rule", pairs.c.id.not_in(written))
        .cte("free")
        .c
    )
    # No model's score may bring a dev or test pair into the pool.
    train = free.split == "train"
    rare: list[tuple[Any, Any]] = [
        (free.band == MIDDLE, free.lot),
        (free.band == HIGH, free.lot),
        (train & (free.band == LOW), free.score.desc()),
        (train & (free.band == HIGH), free.score),
        (free.meaning.is_not(None) & (free.band == LOW), free.meaning.desc()),
        (free.read & (free.band != LOW), free.meaning.desc()),
        (free.read & (free.band != LOW), free.meaning),
    ]
    lists = [select(free.id, literal(1).label("drawn")).order_by(free.lot).limit(size)]
    lists += [
        select(free.id, literal(0).label("drawn")).where(kind).order_by(order).limit(size // 5)
        for kind, order in rare
    ]
    listed = union_all(*(select(one.subquery()) for one in lists)).subquery().c
    query = select(listed.id, func.max(listed.drawn)).group_by(listed.id)
    return {pair_id: bool(drawn) for pair_id, drawn in connection.execute(query)}


def read_pool(connection: Connection, drawable: dict[int, bool]) -> tuple[list[int], Pool]:
    """Return the ids and the pool of these pairs."""
    model_ids, pre_scorer = _scoring_models(connection)
    found = readings.c.meaning, IS_READ.label("read"), readings.c.relation, readings.c.cosine
    baselines = _baseline_ids(connection)
    query = (
        select_pairs(pairs.c.topic_id, *found, *map(score_by, [*baselines, *model_ids]))
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .order_by(pairs.c.id)
    )
    rows = list(select_in(connection, query, pairs.c.id, sorted(drawable)))
    split = np.array([row.split or "" for row in rows], dtype=str)
    width = len(baselines) + len(model_ids)
    scores = np.array([row[-width:] for row in rows], dtype=float).reshape(len(rows), width)
    return [row.id for row in rows], Pool(
        wor=np.array([row.wor for row in rows], dtype=float),
        lengths=np.array([length_ratio(row.sentence1, row.sentence2) for row in rows], dtype=float),
        scores=scores[:, len(baselines) :],
        meaning=np.array([row.meaning for row in rows], dtype=float),
        read=np.array([row.read for row in rows], dtype=bool),
        contradicts=np.array([row.relation == "contradiction" for row in rows], dtype=bool),
        split=split,
        mined=[
            MinedPair(row.topic_id, row.sentence1, row.sentence2) if row.origin == "mined" else None
            for row in rows
        ],
        choosable=split == "train",
        drawable=np.array([drawable[row.id] for row in rows], dtype=bool),
        scores_include_search=pre_scorer == EVIDENCE,
        cosine=np.array([row.cosine for row in rows], dtype=float),
        baseline=scores[:, : len(baselines)].mean(axis=1)
        if baselines
        else np.full(len(rows), np.nan),
    )


def _baseline_ids(connection: Connection) -> list[int]:
    """Return the ids of the latest SVM and the latest Siamese model."""
    latest = select(func.max(models.c.id)).where(models.c.name.in_(["svm", "siamese"]))
    return list(connection.scalars(latest.group_by(models.c.name)))


def _scoring_models(connection: Connection) -> tuple[list[int], str | None]:
    """Return the pre-scorer's id and the latest of each other kind's, and the pre-scorer's name."""
    query = select(models).join_from(model_activations, models).order_by(model_activations.c.id)
    history = connection.execute(query).all()
    # Untrained word overlap says nothing that the pool does not know.
    latest = {one.name: one.id for one in history if one.data_hash or one.name != "overlap"}
    name = history[-1].name if history else None
    # No model has the id 0, so without a pre-scorer its column is empty.
    active = history[-1].id if history and history[-1].id in latest.values() else 0
    return [active, *(model_id for model_id in latest.values() if model_id != active)], name
