"""Scoring pairs, and changing the model that pre-scores the candidates."""

from dataclasses import asdict
from math import isnan
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from annotator.operations.base import AsJob, Call, Params, operation
from annotator.operations.models import model_context
from corpus.errors import UserError
from corpus.formats.reading import read_every_row
from corpus.language import N_, _
from corpus.records import Pair
from corpus.reports.tally import tally
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from model.active_settings import ActiveSettings
from model.datasets import TooFewLabels
from model.scorers import entry_of
from model.training import prescoring, retraining
from model.training.prescoring import Prescored, choose_model, prescore
from model.training.rollback import roll_back
from model.training.store import find_scorer
from vietnamese.spelling import display_text

# Asked once for each state, so that a cancelled or failed run does not start again at once.
_asked: dict[Path, object] = {}


class ModelChoice(Params):
    """A stored model, by default the one that pre-scores, or one that needs no training."""

    # Not only Sánh's own: imported scores are stored under a name that the lead chose.
    model: Annotated[str, AfterValidator(str.lower)] | None = None
    version: int | None = None
    options: dict[str, Any] = Field(default={})

    def model_post_init(self, context: object) -> None:
        if self.options and (not self.model or self.version or entry_of(self.model).needs_training):
            raise UserError(_("A stored model keeps its settings. Give --set to `sanh train`."))


class ScoreParams(ModelChoice):
    # Without a model, only score the new candidates, and change nothing else.
    catch_up: bool = True

    def model_post_init(self, context: object) -> None:
        super().model_post_init(context)
        if self.catch_up and self.model and not self.version:
            entry_of(self.model)  # A job on an unknown model is refused before it waits.


def _score_due(workspace: Workspace) -> ScoreParams | None:
    state = prescoring.scoring_state(workspace)
    if _asked.get(workspace.home) == state:
        return None
    _asked[workspace.home] = state
    is_due = not prescoring.pre_scorer_sends_text(workspace) and prescoring.count_unscored(
        workspace
    )
    return ScoreParams() if is_due else None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Score the candidates"), api_fields={"model", "version"}, due=_score_due),
)
def score(call: Call, params: ScoreParams) -> dict[str, Any]:
    """Score the candidates with a model, which then pre-scores."""
    workspace = call.workspace
    if params.catch_up and params.model is None:
        return {"scored": prescoring.score_new_candidates(workspace, progress=call.progress)}
    stored = choose_model(workspace, params.model, version=params.version, options=params.options)
    return asdict(prescore(workspace, stored, progress=call.progress))


class ScorePairsParams(ModelChoice):
    file: Path | None = None
    pairs: list[tuple[str, str]] = Field(default=[])


class Scored(BaseModel):
    model: str
    version: int | None
    scores: list[float | None] = Field(description="One for each row; null if it cannot be read.")
    relations: list[str | None] | None = Field(None, description="If the model names relations.")
    warnings: list[str]


@operation(role="adjudicator", reveals_labels=True)
def score_pairs(call: Call, params: ScorePairsParams) -> Scored:
    """Give each pair its probability of being a paraphrase, in order. Nothing is stored."""
    texts = (tuple(map(display_text, both)) for both in params.pairs)
    rows, warnings = [Pair(a, b) if a and b else None for a, b in texts], list[str]()
    if params.file:
        rows, warnings = read_every_row(params.file)
    name, version, scorer = find_scorer(
        call.existing_workspace(), params.model, params.version, params.options, model_context(call)
    )
    pairs = [pair for pair in rows if pair]
    scores = (None if isnan(score) else score for score in scorer.score(pairs).tolist())
    relations = scorer.relations(pairs)
    named = iter(relations or ())
    return Scored(
        model=name,
        version=version,
        scores=[next(scores) if pair else None for pair in rows],
        relations=None if relations is None else [next(named) if pair else None for pair in rows],
        warnings=warnings + scorer.notes,
    )


class RetrainParams(Params):
    automatic: bool = False


def _retrain_due(workspace: Workspace) -> RetrainParams | None:
    every = ActiveSettings.load(workspace).retrain_every
    done = list_jobs(workspace, kinds=["retrain"], states=["done"], limit=1)
    before = (done[0].result or {})["labels"] if done else 0
    is_due = every and tally(workspace).with_base >= before + every
    # The new model would be set against the pre-scorer, which would have to read the dev pairs.
    is_free = not prescoring.pre_scorer_sends_text(workspace)
    return RetrainParams(automatic=True) if is_due and is_free else None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Retrain"), api_fields=(), due=_retrain_due),
)
def retrain(call: Call, params: RetrainParams) -> dict[str, Any]:
    """Train on the labels so far. The new model takes over only if it does better."""
    seen = {"labels": tally(call.workspace).with_base}
    try:
        return asdict(retraining.retrain(call.workspace, progress=call.progress)) | seen
    except TooFewLabels as error:
        if not params.automatic:
            raise
        return seen | {"skipped": str(error)}  # nobody asked, so it is no failure


class RollbackParams(Params):
    # The change of pre-scorer that the person saw, and means to undo.
    change: int | None = None


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Roll back")))
def rollback(call: Call, params: RollbackParams) -> Prescored:
    """Let the model that pre-scored before the present one do so again."""
    return roll_back(call.workspace, params.change, progress=call.progress)
