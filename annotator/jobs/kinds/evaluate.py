from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from corpus.language import N_
from corpus.pairs.folds import Grouping
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Evaluate a model")
# Not `options`: some of them name a folder on the server.
API_FIELDS = {"model", "compare", "folds", "grouping", "seed"}


class Params(BaseModel):
    model: str = "svm"
    data: Path | None = None
    options: dict[str, Any] = {}
    compare: list[str] = Field(default=[], max_length=20)
    folds: int = Field(default=5, ge=2, le=100)
    grouping: Grouping = "topic"
    seed: int = Field(default=0, ge=0, lt=2**31)


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from model.base import Context
    from model.datasets import file_dataset, workspace_dataset
    from model.evaluation.archive import keep_evaluation
    from model.evaluation.cross_validation import plan_folds
    from model.evaluation.metrics import METRICS
    from model.evaluation.report import evaluate
    from model.resources.folder import resources_folder

    path = params.data
    data = file_dataset(path, every_row=True) if path else workspace_dataset(workspace)
    plan = plan_folds(data, folds=params.folds, grouping=params.grouping, seed=params.seed)
    context = Context(params.seed, resources_folder(workspace.home), progress)
    report = evaluate(
        params.model, plan, options=params.options, compare=params.compare, context=context
    )
    name = keep_evaluation(workspace, report, source=path.name if path else None)
    summary = ["model", "n", *METRICS, "intervals", "baselines", "compared", "warnings"]
    return {"evaluation": name} | {key: report[key] for key in summary}
