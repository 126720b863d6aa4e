"""Reading a pool from the workspace: a sample, and the most promising pairs beside it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from sqlalchemy import BigInteger, Connection, Select, cast, func, literal, select, union_all

from corpus.pairs.bands import HIGH, LOW, MIDDLE, overlap_band
from corpus.pairs.final_labels import usable
from corpus.pairs.scores import active_model_id, pre_score, score_by
from db.bulk import NotAmong, select_in
from db.tables.labelling import label_events, round_items, rounds, rulings, votes
from db.tables.models import model_activations, models
from db.tables.pairs import groups, imported_labels, pairs
from db.tables.readings import readings
from model.selection.pool import UNCAPPED, Integers, Pool

_PRIME = 2**31 - 1


def queued_pairs() -> Select[int]:
    return (
        select(round_items.c.pair_id)
        .join_from(round_items, rounds)
        .where(rounds.c.closed_at.is_(None))
    )


def shortlist(connection: Connection, size: int, rng: Generator) -> dict[int, bool]:
    """The ids of free pairs, each with whether it belongs to the uniform sample of `size`.

    A uniform sample of a million pairs holds few of the rare kinds, so those are listed apart.
    """
    touched = (select(t.c.pair_id) for t in (label_events, votes, rulings, imported_labels))
    taken = union_all(queued_pairs(), *touched).subquery()
    # A random linear hash orders the pairs: unlike random(), it follows the seed.
    factor, offset = rng.integers(1, _PRIME, 2).tolist()
    free = (
        select(
            pairs.c.id,
            overlap_band().label("band"),
            pre_score().label("score"),
            readings.c.meaning,
            ((cast(pairs.c.id, BigInteger) * factor + offset) % _PRIME).label("lot"),
        )
        .outerjoin_from(pairs, readings, readings.c.pair_id == pairs.c.id)
        .where(usable(), pairs.c.origin != "rule", NotAmong(pairs.c.id, select(taken.c.pair_id)))
        .cte("free")
        .c
    )
    seen = free.meaning.is_not(None)
    rare: list[tuple[Any, Any]] = [
        (free.band == MIDDLE, free.lot),
        (free.band == HIGH, free.lot),
        (free.band == LOW, free.score.desc()),
        (free.band == HIGH, free.score),
        (seen & (free.band == LOW), free.meaning.desc()),
        (seen & (free.band == HIGH), free.meaning),
    ]
    lists = [select(free.id, literal(1).label("drawn")).order_by(free.lot).limit(size)]
    lists += [
        select(free.id, literal(0).label("drawn")).where(kind).order_by(order).limit(size // 5)
        for kind, order in rare
    ]
    listed = union_all(*(select(one.subquery()) for one in lists)).subquery().c
    query = select(listed.id, func.max(listed.drawn)).group_by(listed.id)
    return {pair_id: bool(drawn) for pair_id, drawn in connection.execute(query)}


def read_pool(connection: Connection, drawable: dict[int, bool]) -> tuple[Integers, Pool]:
    """The ids and the pool of these pairs."""
    query = (
        select(
            pairs.c.id,
            pairs.c.wor,
            readings.c.meaning,
            readings.c.forward.is_not(None),
            groups.c.split != "test",
            pairs.c.origin == "mined",
            func.coalesce(pairs.c.topic_id, UNCAPPED),
            pairs.c.sentence1_id,
            pairs.c.sentence2_id,
            *map(score_by, _scoring_models(connection)),
        )
        .outerjoin_from(pairs, groups)
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .order_by(pairs.c.id)
    )
    rows = [tuple(row) for row in select_in(connection, query, pairs.c.id, sorted(drawable))]
    table = np.array(rows, dtype=float).reshape(len(rows), len(query.selected_columns))
    ids, wor, meaning, read, choosable, mined = table[:, :6].T
    # Whoever imported pairs chose them already, so the caps hold back only mined ones.
    capped = np.where(mined[:, None] == 1, table[:, 6:9], UNCAPPED).astype(np.int64)
    return ids.astype(np.int64), Pool(
        wor=wor,
        scores=table[:, 9:],
        meaning=meaning,
        read=read == 1,
        topic=capped[:, 0],
        sentences=capped[:, 1:],
        choosable=choosable == 1,
        drawable=np.array([drawable[row[0]] for row in rows], dtype=bool),
    )


def _scoring_models(connection: Connection) -> Sequence[int]:
    """The pre-scorer, then the version of each other kind of model that pre-scored last."""
    history = (
        select(models.c.name, models.c.id)
        .join_from(model_activations, models)
        .order_by(model_activations.c.id)
    )
    latest = {name: model_id for name, model_id in connection.execute(history)}
    # No model has the id 0, so without a pre-scorer its column is empty.
    active = active_model_id(connection) or 0
    return [active, *(model_id for model_id in latest.values() if model_id != active)]
