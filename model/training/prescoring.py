"""Scoring the workspace's candidates with a stored model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from typing import Any

from sqlalchemy import delete, func, select

from corpus.compute.isolation import set_aside_warnings
from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.language import _
from corpus.pairs.final_labels import is_candidate
from corpus.pairs.scores import PAPERS_MODELS, activate_model, active_model_id, store_scores
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.tables.models import model_activations, models, scores
from db.tables.pairs import pairs
from db.tables.readings import readings
from db.tables.work import batches
from model.base import Scorer
from model.scorers import EVIDENCE, make_scorer
from model.search.findings import IS_READ
from model.training.candidate_scores import (
    CandidateScorer,
    next_candidates,
    pair_ids,
    scores_of,
    unscored,
)
from model.training.context import workspace_context
from model.training.store import (
    StoredModel,
    active_model,
    find_model,
    list_models,
    load_scorer,
    store_model,
    versions_of,
)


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
    name, stored = find_model(workspace, name, version, options or {})
    return stored or untrained_model(workspace, name, options)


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
    workspace: Workspace,
    stored: StoredModel,
    *,
    progress: Progress = no_progress,
    take_over: Callable[[], object] | None = None,
) -> Prescored:
    """Make this the pre-scorer once it has scored the next candidates, and then score the rest."""
    scoring = CandidateScorer(workspace, stored, progress)
    scoring.score_next()
    if take_over:
        take_over()
    else:
        activate_model(workspace, stored.id)
    scoring.score_the_rest()
    forget_old_scores(workspace)
    return Prescored(stored.name, stored.version, scoring.scored, scoring.scorer.warnings())


def store_as_pre_scorer(
    workspace: Workspace,
    name: str,
    scorer: Scorer[Any],
    *,
    data_hash: str,
    metrics: Mapping[str, Any],
) -> StoredModel:
    """Score the next candidates with a new model, then store it as the pre-scorer.

    The scoring comes first and stores nothing, so a model that fails leaves no version.
    """
    scorer.context.progress(_("Scoring candidates"), 0, 0)
    scored = scores_of(workspace, scorer, next_candidates(workspace, is_candidate()))
    stored, settings = active_model(workspace), scorer.options.model_dump(mode="json")
    facts = attrgetter("name", "data_hash", "settings", "seed", "metrics")
    # After a kill, the job runs again and finds its model in use.
    if not stored or facts(stored) != (name, data_hash, settings, scorer.context.seed, metrics):
        stored = store_model(workspace, name, scorer, data_hash=data_hash, metrics=metrics)
        activate_model(workspace, stored.id)
    store_scores(workspace, stored.id, scored)
    return stored


def rescore_read_pairs(workspace: Workspace) -> None:
    """Bring up to date the scores of a pre-scorer that depends on how far the search has read."""
    if (active := active_model(workspace)) and active.name == EVIDENCE:
        ids = pair_ids(workspace, pairs.c.id.in_(select(readings.c.pair_id).where(IS_READ)))
        store_scores(
            workspace, active.id, scores_of(workspace, load_scorer(workspace, active), ids)
        )


def models_in_use(workspace: Workspace) -> list[StoredModel]:
    """Return the models that score every candidate: the pre-scorer, and the papers' newest."""
    newest = (versions_of(workspace, name)[:1] for name in PAPERS_MODELS)
    found = filter(None, [active_model(workspace), *chain(*newest)])
    return list({one.id: one for one in found}.values())


def models_with_unscored_candidates(workspace: Workspace) -> list[StoredModel]:
    """Return the models in use that have not scored every candidate, and may do so unasked."""
    free = (m for m in models_in_use(workspace) if not m.entry.sends_text)
    with workspace.read() as connection:
        lacking = select(pairs.c.id).limit(1)
        return [one for one in free if connection.scalar(lacking.where(unscored(one.id)))]


def catch_up(workspace: Workspace, *, progress: Progress = no_progress) -> tuple[int, list[str]]:
    """Give the candidates the scores that they lack. Return their number, and any warnings.

    Only the pre-scorer's failure is an error: rounds do not depend on the other models.
    """
    active, at_work, warnings = active_model(workspace), [], []
    for stored in models_with_unscored_candidates(workspace):
        try:
            scoring = CandidateScorer(workspace, stored, progress)
            scoring.score_next()
            at_work.append(scoring)
        except UserError as error:
            if stored == active:
                raise
            warnings.append(str(error))
    for scoring in at_work:
        # A retraining may replace it meanwhile.
        scoring.score_the_rest(lambda one: one in models_in_use(workspace))
        warnings += set_aside_warnings(scoring.scorer.set_aside)
    forget_old_scores(workspace)
    return sum(scoring.scored for scoring in at_work), warnings


def pre_scorer_sends_text(workspace: Workspace) -> bool:
    active = active_model(workspace)
    return bool(active and active.entry.sends_text)


def scoring_state(workspace: Workspace) -> tuple[int | None, ...]:
    """Return a value that changes when pairs or models arrive, or one takes over. It is quick."""
    with workspace.read() as connection:
        batch = connection.scalar(select(func.max(batches.c.id)).where(batches.c.state == "done"))
        return active_model_id(connection), batch, connection.scalar(select(func.max(models.c.id)))


def forget_old_scores(workspace: Workspace) -> None:
    """Drop the scores of replaced versions, except the one that a roll back returns to.

    Retraining would otherwise add a score to every candidate each time, for ever.
    """
    in_use, change = models_in_use(workspace), model_activations.c
    with workspace.read() as connection:
        latest = connection.scalars(select(change.model_id).order_by(change.id.desc()).limit(2))
        kept = {*latest, *(one.id for one in in_use)}
    replaced = [
        old.id
        for old in list_models(workspace)
        if old.id not in kept and any(one.name == old.name and one.id > old.id for one in in_use)
    ]
    own = scores.c.model_id.in_(replaced)
    with workspace.read() as connection:
        ids = connection.scalars(select(scores.c.pair_id).where(own).distinct()).all()
    for chunk in chunked(ids, ROWS_PER_WRITE):
        with short_write(workspace, lane="scores") as connection:
            connection.execute(delete(scores).where(own, scores.c.pair_id.in_(chunk)))
