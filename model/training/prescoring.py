"""Scoring the workspace's candidates with a stored model."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, delete, func, select

from corpus.compute.parallel import chunked
from corpus.language import _
from corpus.pairs.final_labels import is_candidate, select_pairs
from corpus.pairs.scores import activate_model, active_model_id, score_by, store_scores
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.tables.models import scores
from db.tables.pairs import pairs
from db.tables.work import batches
from model.scorers import entry_of, make_scorer
from model.training.store import (
    StoredModel,
    active_model,
    find_model,
    list_models,
    load_scorer,
    store_model,
)

_PAIRS_PER_ROUND = 100_000
# Few enough that a slow model's scores are stored every minute or two.
_PAIRS_PER_SLOW_ROUND = 500


@dataclass(frozen=True)
class Prescored:
    model: str
    version: int
    scored: int


def choose_model(
    workspace: Workspace,
    name: str | None,
    *,
    version: int | None = None,
    options: Mapping[str, object] | None = None,
) -> StoredModel:
    """The stored model of that name, by default the pre-scorer.

    One that needs no training is stored on first use, so that its scores have a version too.
    """
    if name is None:
        active = active_model(workspace)
        if active and version is None and not options:
            return active
        name = active.name if active else "overlap"
    versions = [stored for stored in list_models(workspace) if stored.name == name]
    if entry_of(name).needs_training or version is not None or (versions and not options):
        return find_model(workspace, name, version)
    scorer = make_scorer(name, options)
    for stored in versions:
        if not stored.data_hash and stored.settings == scorer.options.model_dump(mode="json"):
            return stored
    return store_model(workspace, name, scorer, data_hash="", metrics={})


def prescore(
    workspace: Workspace, stored: StoredModel, *, progress: Progress = no_progress
) -> Prescored:
    """Score the candidates, then make this the model that pre-scores. It resumes if stopped."""
    scored = _score_unscored(workspace, stored, progress)
    before = active_model(workspace)
    activate_model(workspace, stored.id)
    if before != stored:
        # Retraining would otherwise add a score to every candidate each time, for ever.
        for old in list_models(workspace):
            if old.name == stored.name and old.id < stored.id and old != before:
                _forget_scores(workspace, old)
    return Prescored(stored.name, stored.version, scored)


def score_new_candidates(workspace: Workspace, *, progress: Progress = no_progress) -> int:
    """Give the pre-scorer's score to candidates that lack it. Returns how many did."""
    active = active_model(workspace)
    return _score_unscored(workspace, active, progress) if active else 0


def scoring_state(workspace: Workspace) -> tuple[int | None, int | None]:
    """Quick to read, and changes when pairs arrive or another model takes over."""
    with workspace.read() as connection:
        newest = select(func.max(batches.c.id)).where(batches.c.state == "done")
        return active_model_id(connection), connection.scalar(newest)


def count_unscored(workspace: Workspace) -> int:
    """How many candidates the pre-scorer has not scored yet."""
    with workspace.read() as connection:
        if (model_id := active_model_id(connection)) is None:
            return 0
        count = select(func.count()).select_from(pairs).where(_unscored(model_id))
        return connection.scalars(count).one()


def _unscored(model_id: int) -> ColumnElement[bool]:
    return and_(is_candidate(), score_by(model_id).is_(None))


def _score_unscored(workspace: Workspace, stored: StoredModel, progress: Progress) -> int:
    with workspace.read() as connection:
        ids = connection.scalars(
            select(pairs.c.id).where(_unscored(stored.id)).order_by(pairs.c.id)
        ).all()
    if not ids:
        return 0
    scorer = load_scorer(workspace, stored, progress=progress)
    size = _PAIRS_PER_ROUND if entry_of(stored.name).quick else _PAIRS_PER_SLOW_ROUND
    for number, chunk in enumerate(chunked(ids, size)):
        progress(_("Scoring candidates"), number * size, len(ids))
        wanted = set(chunk)
        with workspace.read() as connection:
            rows = connection.execute(select_pairs().where(pairs.c.id.between(chunk[0], chunk[-1])))
            found = {r.id: Pair(r.sentence1, r.sentence2) for r in rows if r.id in wanted}
        probabilities = scorer.score(list(found.values()))
        store_scores(workspace, stored.id, zip(found, probabilities, strict=True))
    return len(ids)


def _forget_scores(workspace: Workspace, stored: StoredModel) -> None:
    own = scores.c.model_id == stored.id
    with workspace.read() as connection:
        ids = connection.scalars(select(scores.c.pair_id).where(own)).all()
    for chunk in chunked(ids, ROWS_PER_WRITE):
        with short_write(workspace, lane="scores") as connection:
            connection.execute(delete(scores).where(own, scores.c.pair_id.in_(chunk)))
