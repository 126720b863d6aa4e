"""Comparing a base corpus with the new pairs, by their statistics and by the models they train."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from annotator.operations.models import ModelName, model_context
from corpus.exports.downloads import download_folder, zipped
from corpus.exports.spool import Spool
from corpus.language import N_
from corpus.pairs.scores import PAPERS_MODELS
from corpus.releases.facts import Models
from corpus.releases.freezing import ReleaseOptions
from corpus.reports.comparison_tables import write_comparison
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_folder
from model.datasets import TooFewLabels, dataset_with_folds, exported_folds
from model.evaluation.baselines import score_baselines
from model.evaluation.comparison import compare as compare_models
from model.neural.encoding import ENCODERS
from model.search.readiness import available_cosines
from model.search.settings import SearchSettings
from model.training.context import shared_options


class CompareParams(Params):
    models: list[ModelName] = Field(default=[], max_length=20, description="Default: svm, siamese.")
    seed: int = Field(default=0, ge=0, lt=2**31)
    # The folder for the tables. A job's wait in the workspace to be downloaded.
    out: Path | None = None


def with_settings(workspace: Workspace, names: Iterable[str]) -> dict[str, dict[str, object]]:
    return {name: shared_options(name, workspace) for name in names}


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Compare the corpora"), api_fields={"models", "seed"}),
)
def compare(call: Call, params: CompareParams) -> dict[str, Any]:
    """Train models on the base corpus, the new pairs and both, and test each on each."""
    workspace = call.workspace
    models = with_settings(workspace, params.models or PAPERS_MODELS)
    found = compare_models(exported_folds(workspace), models, model_context(call, params.seed))
    if params.out:
        with atomic_folder(params.out) as draft:
            write_comparison(found, draft)
    elif call.job:
        with download_folder(workspace) as folder, TemporaryDirectory() as scratch:
            (tables := Path(scratch, "tables")).mkdir()
            write_comparison(found, tables)
            found |= {"download": folder.name, "name": zipped(tables, folder).name}
    return found


def models_for_release(call: Call, options: ReleaseOptions, warnings: list[str]) -> Models:
    """Give a release the real models, for its card. They add to `warnings`."""
    workspace, seed = call.workspace, options.selection.seed
    context, search = model_context(call, seed), SearchSettings.load(workspace)

    def comparison(spool: Spool) -> dict[str, Any] | None:
        data = dataset_with_folds(spool, seed=seed, grouping=options.grouping)
        with suppress(TooFewLabels):
            found = compare_models(data, with_settings(workspace, PAPERS_MODELS), context)
            # Advice for the lead, and causes that may name a folder, are not for the card.
            warnings.extend(found["warnings"])
            return found | {"warnings": []}
        return None

    models = with_settings(workspace, ("maxent", *PAPERS_MODELS))
    baselines = partial(score_baselines, models=models, context=context)
    cosines = available_cosines(workspace, encode=True, progress=call.progress)
    return Models(baselines, comparison, search.encoder, search.entailment_model, ENCODERS, cosines)
