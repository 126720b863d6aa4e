"""Pre-scores: each carries its model's version, and word overlap stands in where there is none."""

import time
from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from corpus.compute.parallel import chunked
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.bulk import insert_rows
from db.tables.models import model_activations, models, scores
from db.tables.pairs import pairs

# The newest version of each scores every candidate, whichever model pre-scores.
PAPERS_MODELS = ("svm", "siamese")
_ACTIVE = select(model_activations.c.model_id).order_by(model_activations.c.id.desc()).limit(1)


def active_model_id(connection: Connection) -> int | None:
    model_id: int | None = connection.scalar(_ACTIVE)
    return model_id


def activate_model(workspace: Workspace, model_id: int) -> None:
    """Make this the model that pre-scores."""
    with workspace.write() as connection:
        if active_model_id(connection) != model_id:
            connection.execute(insert(model_activations).values(model_id=model_id, at=time.time()))


def score_by(model_id: int | ColumnElement[int]) -> ColumnElement[float]:
    """Return a column for queries on `pairs`: this model's score, or null."""
    query = select(scores.c.score).where(
        scores.c.pair_id == pairs.c.id, scores.c.model_id == model_id
    )
    return query.correlate(pairs).scalar_subquery()


def pre_score() -> ColumnElement[float]:
    """Return a column for queries on `pairs`: the active model's score, else the word overlap."""
    return func.coalesce(score_by(_ACTIVE.scalar_subquery()), pairs.c.wor)


def papers_scores() -> list[ColumnElement[float]]:
    """Return the columns `svm_score` and `siamese_score`, by those models' newest versions."""
    newest = select(func.max(models.c.id))
    return [
        score_by(newest.where(models.c.name == name).scalar_subquery()).label(f"{name}_score")
        for name in PAPERS_MODELS
    ]


def store_scores(workspace: Workspace, model_id: int, scored: Iterable[tuple[int, float]]) -> None:
    """Store (pair id, score) in short transactions."""
    for chunk in chunked(scored, ROWS_PER_WRITE):
        rows = {int(id_): (int(id_), model_id, float(score)) for id_, score in chunk}
        with short_write(workspace, lane="scores") as connection:
            connection.execute(
                delete(scores).where(scores.c.model_id == model_id, scores.c.pair_id.in_(rows))
            )
            insert_rows(connection, scores, ("pair_id", "model_id", "score"), list(rows.values()))
