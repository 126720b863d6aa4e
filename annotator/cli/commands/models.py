from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.console import console_progress, table, warn
from annotator.cli.evaluation_text import evaluation_text, figures_text
from annotator.cli.root import Report, home_folder, open_workspace, sanh
from corpus.errors import NotFound, UserError
from corpus.pairs.folds import GROUPINGS, Grouping
from model.scorers import SCORERS, entry_of, make_scorer

_NAMES = ", ".join(SCORERS)


def _as_settings(_context: click.Context, _option: Any, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in setting for setting in given):
        raise click.BadParameter("write NAME=VALUE, as in --set views=words,tags")
    parts = (setting.partition("=") for setting in given)
    return {name.strip().lower().replace("-", "_"): value.strip() for name, _is, value in parts}


Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
data_argument: Decorator = click.argument("data", required=False, type=click.Path(path_type=Path))
model_option: Decorator = click.option(
    "--model", metavar="NAME", default="svm", type=str.lower, help=f"One of: {_NAMES}."
)
settings_option: Decorator = click.option(
    "--set",
    "options",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_as_settings,
    help="A setting of the model, such as views=words,tags or encoder=xlm-r. May be repeated.",
)
seed_option: Decorator = click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), default=0, help="Seeds the folds and the model."
)


@sanh.command()
@data_argument
@model_option
@settings_option
@click.option("--compare", metavar="NAME", multiple=True, help="Another model on the same folds.")
@click.option("--folds", type=click.IntRange(2, 100), default=5, help="Unless DATA has its own.")
@click.option(
    "--grouping",
    type=click.Choice(GROUPINGS),
    default="topic",
    help="What stays in one fold. random is as in the papers, and lets sentences leak.",
)
@seed_option
@click.option("--errors", type=click.IntRange(0), default=0, help="List this many worst errors.")
def evaluate(
    data: Path | None,
    model: str,
    options: dict[str, str],
    compare: tuple[str, ...],
    folds: int,
    grouping: Grouping,
    seed: int,
    errors: int,
) -> Report:
    """Cross-validate a model, beside the majority and word overlap baselines.

    DATA is anything that `sanh import pairs` reads, or a folder of folds. By default it is the
    workspace's final labels, without the reserved test groups. Nothing is stored.
    """
    from model.base import Context
    from model.datasets import file_dataset, workspace_dataset
    from model.evaluation.cross_validation import plan_folds
    from model.evaluation.report import evaluate as evaluate_model
    from model.resources.folder import resources_folder

    entry_of(model)
    dataset = file_dataset(data, every_row=True) if data else workspace_dataset(open_workspace())
    plan = plan_folds(dataset, folds=folds, grouping=grouping, seed=seed)
    for warning in plan.warnings:
        warn(warning)
    context = Context(seed, resources_folder(home_folder()), console_progress())
    report = evaluate_model(model, plan, options=options, compare=compare, context=context)
    for warning in report["warnings"]:
        if warning not in plan.warnings:
            warn(warning)
    report["errors"] = report["errors"][:errors]
    return Report(report, evaluation_text(report))


@sanh.command()
@data_argument
@model_option
@settings_option
@seed_option
def train(data: Path | None, model: str, options: dict[str, str], seed: int) -> Report:
    """Train a model and store it as a new version.

    DATA is as for `sanh evaluate`. The workspace's reserved test groups, and rows marked as test,
    are measured on and never trained on.
    """
    from model.datasets import check_trainable, file_dataset
    from model.training.run import train as train_model

    make_scorer(model, options)
    dataset = file_dataset(data) if data else None
    if dataset:
        check_trainable(dataset.pairs)
    workspace = open_workspace(create=data is not None)
    stored = train_model(
        workspace, model, data=dataset, options=options, seed=seed, progress=console_progress()
    )
    for warning in stored.metrics["warnings"]:
        warn(warning)
    lines = [
        f"Trained {model} version {stored.version} on {stored.metrics['pairs']:,} pairs.",
        *figures_text(stored.metrics),
        f"To pre-score the candidates with it, run: sanh score --model {model}",
    ]
    return Report({"model": model, **asdict(stored)}, "\n".join(lines))


@sanh.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--model",
    metavar="NAME",
    type=str.lower,
    help=f"One of: {_NAMES}. By default the one that pre-scores.",
)
@click.option("--version", type=click.IntRange(1), help="A stored version; by default the newest.")
@settings_option
def score(
    file: Path | None, model: str | None, version: int | None, options: dict[str, str]
) -> Report:
    """Give each pair of FILE its probability of being a paraphrase, in the file's order.

    Without FILE, score the workspace's candidates, and make this the model that pre-scores.
    overlap and entail need no training.
    """
    from corpus.formats.reading import read_pairs
    from model.training.prescoring import choose_model, prescore

    if options and (model is None or version or entry_of(model).needs_training):
        raise UserError("A stored model keeps its settings. Give --set to `sanh train` instead.")
    if file is None:
        workspace = open_workspace()
        stored = choose_model(workspace, model, version=version, options=options)
        done = prescore(workspace, stored, progress=console_progress())
        text = f"{done.model} version {done.version} now pre-scores: {done.scored:,} new scores."
        return Report(asdict(done), text)
    read = read_pairs(file, labels=False)
    for warning in read.warnings:
        warn(warning)
    used, scorer = _scorer_for_file(model, version, options)
    scores = scorer.score(read.pairs).tolist()
    return Report(used | {"scores": scores}, "\n".join(f"{value:.4f}" for value in scores))


def _scorer_for_file(
    name: str | None, version: int | None, options: dict[str, str]
) -> tuple[dict[str, Any], Any]:
    """A stored model if there is one, else an untrained one. It stores nothing."""
    from model.base import Context
    from model.resources.folder import resources_folder
    from model.training.store import active_model, find_model, load_scorer, not_trained

    stored = None
    try:
        workspace = open_workspace()
        if name is None and (stored := active_model(workspace)):
            name, version = stored.name, version or stored.version
        stored = None if options else find_model(workspace, name or "overlap", version)
    except NotFound:
        if version:
            raise
    if stored:
        scorer = load_scorer(workspace, stored, progress=console_progress())
        return {"model": stored.name, "version": stored.version}, scorer
    name = name or "overlap"
    if entry_of(name).needs_training:
        raise not_trained(name)
    context = Context(resources=resources_folder(home_folder()), progress=console_progress())
    return {"model": name, "version": None}, make_scorer(name, options, context)


@sanh.command()
def models() -> Report:
    """List the stored models, the newest first."""
    from model.training.store import active_model, list_models

    workspace = open_workspace()
    active, stored = active_model(workspace), list_models(workspace)
    rows = [
        (
            each.name,
            each.version,
            each.metrics.get("pairs", "-"),
            "yes" if each == active else "",
            next(iter(figures_text(each.metrics)), ""),
        )
        for each in stored
    ]
    text = table(("model", "version", "trained on", "pre-scores", "measured"), rows)
    return Report(
        {"models": [asdict(each) | {"pre_scores": each == active} for each in stored]},
        text if stored else "No model is stored, so word overlap pre-scores. See `sanh train`.",
    )
