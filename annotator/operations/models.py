"""Training and measuring models, and the resources that they need."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.errors import UserError
from corpus.language import N_, _
from corpus.pairs.folds import Grouping
from model.base import Context
from model.datasets import Dataset, check_trainable, file_dataset, workspace_dataset
from model.evaluation.archive import keep_evaluation
from model.evaluation.cross_validation import Plan, plan_folds
from model.evaluation.report import evaluate as evaluate_model
from model.resources.fetching import check_source, fetch_resources
from model.resources.folder import resources_folder
from model.scorers import entry_of, make_scorer
from model.training.candidate_scores import count_scored
from model.training.context import workspace_context
from model.training.merit import objection
from model.training.prescoring import prescore as score_candidates
from model.training.run import train as train_model
from model.training.store import active_model, list_models


def _known_model(name: str) -> str:
    entry_of(name.lower())
    return name.lower()


ModelName = Annotated[str, AfterValidator(_known_model)]


def model_context(call: Call, seed: int = 0) -> Context:
    if workspace := call.existing_workspace():
        return workspace_context(workspace, seed, call.progress)
    return Context(seed, resources_folder(call.home), call.progress)


class LearningParams(Params):
    """A model with its settings, and a file of labelled pairs: by default the workspace's."""

    model: ModelName = "svm"
    data: Path | None = None
    options: dict[str, Any] = Field(default={})
    seed: int = Field(default=0, ge=0, lt=2**31)


def _dataset(call: Call, data: Path | None) -> Dataset:
    return file_dataset(data, every_row=True) if data else workspace_dataset(call.workspace)


class TrainParams(LearningParams):
    prescore: bool = True
    # Let it pre-score only if its figures give no reason against that.
    unless_poor: bool = False


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Train a model"), api_fields={"model", "seed", "prescore"}),
)
def train(call: Call, params: TrainParams) -> dict[str, Any]:
    """Train a model and store it as a new version."""
    make_scorer(params.model, params.options, model_context(call))
    if data := file_dataset(params.data) if params.data else None:
        check_trainable(data.pairs)
    workspace = call.created_workspace() if data else call.workspace
    context = model_context(call, params.seed)
    trained = train_model(
        workspace, params.model, data=data, options=params.options, context=context
    )
    against = objection(trained.metrics)
    prescore = params.prescore and not (against and params.unless_poor)
    stored = trained.store(workspace, prescore=prescore)
    result = {"model": stored.name} | asdict(stored) | {"objection": against}
    if prescore:
        score_candidates(workspace, stored, progress=call.progress)
        result["scored"] = count_scored(workspace, stored.id)
    return result


class EvaluateParams(LearningParams):
    compare: list[ModelName] = Field(default=[], max_length=20)
    folds: int = Field(default=5, ge=2, le=100)
    grouping: Grouping = "topic"
    # How many of the worst errors the result quotes. A job's result is stored, so it has none.
    errors: int = Field(default=0, ge=0)

    def plan(self, call: Call) -> Plan:
        data = _dataset(call, self.data)
        if data.folds and (self.folds not in (5, len(data.folds)) or self.grouping != "topic"):
            own = _("The data has folds of its own. Those were used, and not the ones asked for.")
            data.warnings.append(own)
        return plan_folds(data, folds=self.folds, grouping=self.grouping, seed=self.seed)


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Evaluate a model"), api_fields={"model", "compare", "folds", "grouping", "seed"}),
)
def evaluate(call: Call, params: EvaluateParams) -> dict[str, Any]:
    """Cross-validate a model, and keep the report for the app if there is a workspace."""
    plan, context = params.plan(call), model_context(call, params.seed)
    report = evaluate_model(
        params.model, plan, options=params.options, compare=params.compare, context=context
    )
    workspace, source = call.existing_workspace(), params.data.name if params.data else None
    name = keep_evaluation(workspace, report, source=source) if workspace else None
    return report | {"errors": report["errors"][: params.errors], "evaluation": name}


class ReproduceParams(EvaluateParams):
    out: Path
    papers: list[str]
    encoders: list[str]


@operation(role="administrator", reveals_labels=True)
def reproduce(call: Call, params: ReproduceParams) -> dict[str, Any]:
    """Write the two papers' tables and figures for a corpus."""
    from model.reproduction.report import reproduce as run_experiments

    chosen = params.model_dump(include={"papers", "encoders", "options"})
    context = model_context(call, params.seed)
    return run_experiments(params.plan(call), params.out, context=context, **chosen)


class SimulateParams(Params):
    data: Path | None = None
    plot: Path | None = None
    # The fields of `simulation.Replay`.
    replay: dict[str, Any]


@operation(role="administrator", reveals_labels=True)
def simulate(call: Call, params: SimulateParams) -> dict[str, Any]:
    """Replay selection strategies on a labelled corpus."""
    from model.selection import simulation

    data = _dataset(call, params.data)
    replay = simulation.Replay(**params.replay)
    result = simulation.simulate(data.pairs, replay, progress=call.progress)
    if params.plot:
        simulation.plot_curves(result, params.plot)
    return result | {"warnings": data.warnings}


@operation(role="administrator", reveals_labels=True)
def models(call: Call, params: Params) -> list[dict[str, Any]]:
    """List the stored models, the newest first."""
    active = active_model(call.workspace)
    return [asdict(one) | {"pre_scores": one == active} for one in list_models(call.workspace)]


class ResourcesParams(Params):
    source: Path | None = None


@operation(
    role="administrator", reveals_labels=True, job=AsJob(N_("Download resources"), api_fields=())
)
def resources(call: Call, params: ResourcesParams) -> dict[str, list[str]]:
    """Add the resources that the workspace lacks, from their public sources or from a folder."""
    if params.source:
        check_source(params.source)
    folder = resources_folder(call.created_workspace().home)
    fetched = fetch_resources(folder, source=params.source, progress=call.progress)
    if fetched.problems:
        raise UserError("\n".join(fetched.problems.values()))
    return {"added": fetched.added, "absent": fetched.absent}
