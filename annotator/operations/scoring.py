"""Scoring pairs, and changing the model that pre-scores the candidates."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from math import isnan
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from annotator.operations.base import AsJob, Call, Params, operation
from annotator.operations.models import model_context
from corpus.errors import UserError
from corpus.exports.downloads import download_folder
from corpus.formats.reading import FileRow, read_every_row
from corpus.formats.registry import format_to_write
from corpus.language import N_, _
from corpus.records import Pair
from corpus.reports.tally import tally
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.jobs import list_jobs
from model.active_settings import ActiveSettings
from model.base import Scorer
from model.datasets import TooFewLabels
from model.evaluation.scored_files import file_figures, with_scores
from model.scorers import entry_of
from model.training import prescoring, retraining
from model.training.model_file import model_in, write_model_file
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
    return ScoreParams() if prescoring.models_with_unscored_candidates(workspace) else None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Score the candidates"), api_fields={"model", "version"}, due=_score_due),
)
def score(call: Call, params: ScoreParams) -> dict[str, Any]:
    """Score the candidates with a model, which then pre-scores."""
    workspace = call.workspace
    if params.catch_up and params.model is None:
        scored, warnings = prescoring.catch_up(workspace, progress=call.progress)
        return {"scored": scored, "warnings": warnings}
    stored = choose_model(workspace, params.model, version=params.version, options=params.options)
    done = prescore(workspace, stored, progress=call.progress)
    if params.model is None:
        done.warnings.extend(prescoring.catch_up(workspace, progress=call.progress)[1])
    return asdict(done)


class ScorePairsParams(ModelChoice):
    file: Path | None = None
    # A model that `export model` wrote, in place of a stored one.
    model_file: Path | None = None
    # Where to write the file's rows with their scores.
    out: Path | None = None
    pairs: list[tuple[str, str]] = Field(default=[])


class Scored(BaseModel):
    model: str
    version: int | None
    scores: list[float | None] = Field(description="One for each row; null if it cannot be read.")
    relations: list[str | None] | None = Field(None, description="If the model names relations.")
    warnings: list[str]
    # These are given if the file has labels: `n` of them.
    n: int | None = None
    accuracy: float | None = None
    f1: float | None = None
    low: float | None = None
    high: float | None = None


@operation(role="adjudicator", reveals_labels=True)
def score_pairs(call: Call, params: ScorePairsParams) -> Scored:
    """Give each pair its probability of being a paraphrase, in order. Nothing is stored."""
    texts = (tuple(map(display_text, both)) for both in params.pairs)
    rows, warnings = [FileRow(Pair(a, b) if a and b else None, {}) for a, b in texts], list[str]()
    if params.file:
        rows, warnings = read_every_row(params.file)
    chosen = params.out and format_to_write(params.out, None)
    pairs = [row.pair for row in rows if row.pair]
    with _scorer(call, params) as (name, version, scorer):
        given, relations = scorer.score(pairs), scorer.relations(pairs)
    found, named = (None if isnan(one) else one for one in given.tolist()), iter(relations or ())
    scores = [next(found) if row.pair else None for row in rows]
    if params.out and chosen:
        with atomic_file(params.out) as draft:
            chosen.write(draft, with_scores(rows, scores))
    figures = file_figures(params.file, pairs, given, warnings) if params.file else {}
    return Scored(
        model=name,
        version=version,
        scores=scores,
        relations=None if relations is None else [next(named) if r.pair else None for r in rows],
        warnings=warnings + scorer.notes,
        **figures,
    )


@contextmanager
def _scorer(call: Call, params: ScorePairsParams) -> Iterator[tuple[str, int | None, Scorer[Any]]]:
    if params.model_file:
        with model_in(params.model_file, model_context(call)) as (manifest, scorer):
            yield manifest.model, manifest.version, scorer
    else:
        chosen = params.model, params.version, params.options
        yield find_scorer(call.existing_workspace(), *chosen, model_context(call))


class ExportModelParams(ModelChoice):
    # Without a place to write to, the file waits in the workspace to be downloaded.
    out: Path | None = None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Export a model"), api_fields={"model", "version"}),
)
def export_model(call: Call, params: ExportModelParams) -> dict[str, Any]:
    """Write a stored model as one file, which scores without a workspace."""
    workspace = call.workspace
    stored = choose_model(workspace, params.model, version=params.version)
    with nullcontext(Path()) if params.out else download_folder(workspace) as folder:
        out = params.out or folder / f"{stored.name}-{stored.version}.zip"
        warnings = write_model_file(workspace, stored, out)
    where = {"path": str(out)} if params.out else {"download": folder.name, "name": out.name}
    return {"model": stored.name, "version": stored.version, **where, "warnings": warnings}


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
    job=AsJob(N_("Retrain"), api_fields=(), due=_retrain_due, then="score"),
)
def retrain(call: Call, params: RetrainParams) -> dict[str, Any]:
    """Train the SVM, the Siamese model and one more on the labels so far. The best pre-scores."""
    seen = {"labels": tally(call.workspace).with_base}
    try:
        result = retraining.retrain(call.workspace, progress=call.progress)
    except TooFewLabels as error:
        if not params.automatic:
            raise
        return seen | {"skipped": str(error)}  # nobody asked, so it is no failure
    if not call.job:  # which the job `score` follows
        result.warnings.extend(prescoring.catch_up(call.workspace, progress=call.progress)[1])
    return asdict(result) | seen


class RollbackParams(Params):
    # The change of pre-scorer that the person saw, and means to undo.
    change: int | None = None


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Roll back")))
def rollback(call: Call, params: RollbackParams) -> Prescored:
    """Let the model that pre-scored before the present one do so again."""
    return roll_back(call.workspace, params.change, progress=call.progress)


@operation(role="administrator", reveals_labels=False)
def set_active_settings(call: Call, params: ActiveSettings) -> None:
    """Store when to retrain, and what mix of pairs the rounds aim at."""
    params.save(call.workspace)
