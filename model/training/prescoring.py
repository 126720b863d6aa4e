"""Scoring the workspace's candidates with a stored model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, and_, delete, func, select

from corpus.compute.parallel import chunked
from corpus.language import _
from corpus.pairs.final_labels import is_candidate, select_pairs
from corpus.pairs.scores import activate_model, active_model_id, score_by, store_scores
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.bulk import select_in
from db.tables.models import scores
from db.tables.pairs import pairs
from db.tables.readings import readings
from db.tables.work import batches
from model.base import Scorer, Scores
from model.funnel.findings import IS_READ
from model.scorers import EVIDENCE, entry_of, make_scorer, scorer_of
from model.training.context import workspace_context
from model.training.store import (
    StoredModel,
    active_model,
    find_model,
    has_stored_version,
    list_models,
    load_scorer,
    store_model,
    versions_of,
)

_PAIRS_PER_ROUND = 100_000
# Few enough that a slow model's scores are stored every minute or two.
_PAIRS_PER_SLOW_ROUND = 500


@dataclass(frozen=True)
class Prescored:
    model: str
    version: int
    scored: int
    warnings: list[str] = field(default_factory=list)


def choose_model(
    workspace: Workspace,
    name: str | None,
    *,
    version: int | None = None,
    options: Mapping[str, object] | None = None,
) -> StoredModel:
    """Return the stored model of that name, by default the pre-scorer.

    One that needs no training is stored on first use, so that its scores have a version too.
    """
    if name is None:
        active = active_model(workspace)
        if active and version is None and not options:
            return active
        name = active.name if active else "overlap"
    versions = versions_of(workspace, name)
    if (
        version is not None
        or has_stored_version(versions, options)
        or entry_of(name).needs_training
    ):
        return find_model(workspace, name, version)
    return untrained_model(workspace, name, options)


def untrained_model(
    workspace: Workspace, name: str, options: Mapping[str, object] | None = None
) -> StoredModel:
    """Return the version of a model that has these settings and has learnt nothing."""
    scorer = make_scorer(name, options, workspace_context(workspace))
    for stored in versions_of(workspace, name):
        if not stored.data_hash and stored.settings == scorer.options.model_dump(mode="json"):
            return stored
    return store_model(workspace, name, scorer, data_hash="", metrics={})


def prescore(
    workspace: Workspace, stored: StoredModel, *, progress: Progress = no_progress
) -> Prescored:
    """Score the candidates, then make this the model that pre-scores. It resumes if stopped."""
    scored = ready_to_pre_score(workspace, stored, progress)
    _take_over(workspace, stored)
    return scored


def ready_to_pre_score(workspace: Workspace, stored: StoredModel, progress: Progress) -> Prescored:
    """Give the model's score to the candidates that lack it."""
    # Loaded in any case: its scores may have outlived its files, which the next candidates need.
    scorer, scored = load_scorer(workspace, stored, progress=progress), 0
    for some in _scores(workspace, stored.name, scorer, _ids(workspace, _unscored(stored.id))):
        store_scores(workspace, stored.id, zip(*some, strict=True))
        scored += len(some[0])
    return Prescored(stored.name, stored.version, scored, scorer.notes)


def store_as_pre_scorer(
    workspace: Workspace, name: str, scorer: Scorer[Any], **facts: Any
) -> tuple[StoredModel, int]:
    """Score the candidates with a new model, then store it as the pre-scorer. Count the scores.

    The long part comes first and stores nothing, so a cancelled or killed job leaves no version.
    """
    scored = list(_scores(workspace, name, scorer, _ids(workspace, is_candidate())))
    stored, settings = active_model(workspace), scorer.options.model_dump(mode="json")
    same = name, facts["data_hash"], settings, scorer.context.seed, facts["metrics"]
    # After a kill in the last moments, the job runs again and finds its model in use.
    if not stored or same != (
        stored.name,
        stored.data_hash,
        stored.settings,
        stored.seed,
        stored.metrics,
    ):
        stored = store_model(workspace, name, scorer, **facts)
        _take_over(workspace, stored)
    for some in scored:
        store_scores(workspace, stored.id, zip(*some, strict=True))
    return stored, sum(len(ids) for ids, _scores in scored)


def _take_over(workspace: Workspace, stored: StoredModel) -> None:
    before = active_model(workspace)
    activate_model(workspace, stored.id)
    if before != stored:
        # Retraining would otherwise add a score to every candidate each time, for ever.
        for old in list_models(workspace):
            if old.name == stored.name and old.id < stored.id and old != before:
                _forget_scores(workspace, old)


def rescore_read_pairs(workspace: Workspace) -> None:
    """Bring up to date the scores of a pre-scorer that depends on how far the search has read."""
    if (active := active_model(workspace)) and active.name == EVIDENCE:
        ids = _ids(workspace, pairs.c.id.in_(select(readings.c.pair_id).where(IS_READ)))
        for some in _scores(workspace, active.name, load_scorer(workspace, active), ids):
            store_scores(workspace, active.id, zip(*some, strict=True))


def score_new_candidates(workspace: Workspace, *, progress: Progress = no_progress) -> int:
    """Give the pre-scorer's score to candidates that lack it, and count them."""
    active = active_model(workspace)
    if active is None or not count_unscored(workspace):
        return 0
    return ready_to_pre_score(workspace, active, progress).scored


def pre_scorer_sends_text(workspace: Workspace) -> bool:
    active = active_model(workspace)
    return bool(active and scorer_of(active.name, active.settings).sends_text)


def scoring_state(workspace: Workspace) -> tuple[int | None, int | None]:
    """Return a value that changes when pairs arrive or another model takes over. It is quick."""
    with workspace.read() as connection:
        newest = select(func.max(batches.c.id)).where(batches.c.state == "done")
        return active_model_id(connection), connection.scalar(newest)


def count_unscored(workspace: Workspace) -> int:
    """Count the candidates that the pre-scorer has not scored yet."""
    with workspace.read() as connection:
        if (model_id := active_model_id(connection)) is None:
            return 0
        count = select(func.count()).select_from(pairs).where(_unscored(model_id))
        return connection.scalars(count).one()


def _unscored(model_id: int) -> ColumnElement[bool]:
    return and_(is_candidate(), score_by(model_id).is_(None))


def _ids(workspace: Workspace, wanted: ColumnElement[bool]) -> list[int]:
    with workspace.read() as connection:
        return list(connection.scalars(select(pairs.c.id).where(wanted).order_by(pairs.c.id)))


def _scores(
    workspace: Workspace, name: str, scorer: Scorer[Any], ids: list[int]
) -> Iterator[tuple[list[int], Scores]]:
    """Yield the ids and the scores of some of the pairs at a time."""
    size = (
        _PAIRS_PER_ROUND
        if scorer_of(name, scorer.options.model_dump()).quick
        else _PAIRS_PER_SLOW_ROUND
    )
    for number, chunk in enumerate(chunked(ids, size)):
        scorer.context.progress(_("Scoring candidates"), number * size, len(ids))
        with workspace.read() as connection:
            rows = select_in(connection, select_pairs(), pairs.c.id, chunk)
            found = {row.id: Pair(row.sentence1, row.sentence2, id=row.id) for row in rows}
        given = scorer.score(list(found.values()))
        is_scored = ~np.isnan(given)
        yield np.array(list(found))[is_scored].tolist(), given[is_scored]


def _forget_scores(workspace: Workspace, stored: StoredModel) -> None:
    own = scores.c.model_id == stored.id
    with workspace.read() as connection:
        ids = connection.scalars(select(scores.c.pair_id).where(own)).all()
    for chunk in chunked(ids, ROWS_PER_WRITE):
        with short_write(workspace, lane="scores") as connection:
            connection.execute(delete(scores).where(own, scores.c.pair_id.in_(chunk)))
