"""Training, evaluating and using models."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.errors import UserError
from corpus.language import N_
from corpus.pairs.folds import Grouping
from corpus.reports.tally import tally
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from model.active_settings import ActiveSettings
from model.training.prescoring import (
    choose_model,
    count_unscored,
    prescore,
    score_new_candidates,
    scoring_state,
)


class TrainParams(Params):
    model: str = "svm"
    data: Path | None = None
    options: dict[str, Any] = Field(default={})
    seed: int = Field(default=0, ge=0, lt=2**31)
    prescore: bool = True


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Train a model"), api_fields={"model", "seed", "prescore"}),
)
def train(call: Call, params: TrainParams) -> dict[str, Any]:
    from model.datasets import file_dataset
    from model.training.run import train as run_train

    stored = run_train(
        call.workspace,
        params.model,
        data=file_dataset(params.data) if params.data else None,
        options=params.options,
        seed=params.seed,
        progress=call.progress,
    )
    result = {"model": stored.name, "version": stored.version, "metrics": stored.metrics}
    if params.prescore:
        result |= asdict(prescore(call.workspace, stored, progress=call.progress))
    return result


class EvaluateParams(Params):
    model: str = "svm"
    data: Path | None = None
    options: dict[str, Any] = Field(default={})
    compare: list[str] = Field(default=[], max_length=20)
    folds: int = Field(default=5, ge=2, le=100)
    grouping: Grouping = "topic"
    seed: int = Field(default=0, ge=0, lt=2**31)


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Evaluate a model"), api_fields={"model", "compare", "folds", "grouping", "seed"}),
)
def evaluate(call: Call, params: EvaluateParams) -> dict[str, Any]:
    from model.base import Context
    from model.datasets import file_dataset, workspace_dataset
    from model.evaluation.archive import keep_evaluation
    from model.evaluation.cross_validation import plan_folds
    from model.evaluation.metrics import METRICS
    from model.evaluation.report import evaluate as run_evaluate
    from model.resources.folder import resources_folder

    path = params.data
    data = file_dataset(path, every_row=True) if path else workspace_dataset(call.workspace)
    plan = plan_folds(data, folds=params.folds, grouping=params.grouping, seed=params.seed)
    context = Context(params.seed, resources_folder(call.workspace.home), call.progress)
    report = run_evaluate(
        params.model, plan, options=params.options, compare=params.compare, context=context
    )
    name = keep_evaluation(call.workspace, report, source=path.name if path else None)
    summary = ["model", "n", *METRICS, "intervals", "baselines", "compared", "warnings"]
    return {"evaluation": name} | {key: report[key] for key in summary}


# Asked once for each state, so that a cancelled or failed run does not start again at once.
_asked: dict[Path, object] = {}


class ScoreParams(Params):
    """Without a model, the pre-scorer catches up on new candidates."""

    model: str | None = None
    version: int | None = None


def _score_due(workspace: Workspace) -> ScoreParams | None:
    state = scoring_state(workspace)
    if _asked.get(workspace.home) == state:
        return None
    _asked[workspace.home] = state
    return ScoreParams() if count_unscored(workspace) else None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Score the candidates"), api_fields={"model", "version"}, due=_score_due),
)
def score(call: Call, params: ScoreParams) -> dict[str, Any]:
    if params.model is None:
        return {"scored": score_new_candidates(call.workspace, progress=call.progress)}
    stored = choose_model(call.workspace, params.model, version=params.version)
    return asdict(prescore(call.workspace, stored, progress=call.progress))


class RetrainParams(Params):
    automatic: bool = False


def _retrain_due(workspace: Workspace) -> RetrainParams | None:
    every = ActiveSettings.load(workspace).retrain_every
    done = list_jobs(workspace, kinds=["retrain"], states=["done"], limit=1)
    before = (done[0].result or {})["labels"] if done else 0
    return (
        RetrainParams(automatic=True)
        if every and tally(workspace).labelled >= before + every
        else None
    )


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Retrain"), api_fields=(), due=_retrain_due),
)
def retrain(call: Call, params: RetrainParams) -> dict[str, Any]:
    """Retrain every so many final labels."""
    from model.datasets import TooFewLabels
    from model.training.retraining import retrain as run_retrain

    seen = {"labels": tally(call.workspace).labelled}
    try:
        return seen | asdict(run_retrain(call.workspace, progress=call.progress))
    except TooFewLabels as error:
        if not params.automatic:
            raise
        return seen | {"skipped": str(error)}  # nobody asked, so it is no failure


@operation(
    role="administrator", reveals_labels=True, job=AsJob(N_("Download resources"), api_fields=())
)
def resources(call: Call, params: Params) -> dict[str, Any]:
    from model.resources.fetching import fetch_resources
    from model.resources.folder import resources_folder

    fetched = fetch_resources(resources_folder(call.workspace.home), progress=call.progress)
    if fetched.problems:
        raise UserError(" ".join(fetched.problems.values()))
    return {"added": fetched.added}
