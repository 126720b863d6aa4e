from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from annotator.cli.console import table, warn
from annotator.cli.evaluation_text import evaluation_text
from annotator.cli.root import Report, console_call, export_group, sanh
from corpus.language import with_interval
from corpus.pairs.folds import GROUPINGS
from model.scorers import SCORERS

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
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    help="Seeds whatever is drawn at random.",
)
_version_option: Decorator = click.option(
    "--version", type=click.IntRange(1), help="A stored version; by default the newest."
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
def evaluate(**options: Any) -> Report:
    """Cross-validate a model, beside the majority and word overlap baselines.

    DATA is anything that `sanh import pairs` reads, or a folder of folds. By default it is the
    workspace's final labels, without the reserved test groups.
    """
    from annotator.operations import models

    report = models.evaluate(console_call(), options)
    warn(*report["warnings"])
    return Report(report, evaluation_text(report))


@sanh.command()
@data_argument
@model_option
@settings_option
@seed_option
def train(**options: Any) -> Report:
    """Train a model and store it as a new version.

    DATA is as for `sanh evaluate`. The workspace's reserved test groups, and rows marked as test,
    are measured on and never trained on.
    """
    from annotator.operations import models
    from model.training.merit import describe_figures, training_pairs

    trained = models.train(console_call(), options | {"prescore": False})
    model, metrics = trained["model"], trained["metrics"]
    warn(*metrics["warnings"])
    advice = f"To pre-score the candidates with it, run: sanh score --model {model}"
    lines = [
        f"Trained {model} version {trained['version']} on: {training_pairs(metrics)}.",
        *describe_figures(metrics),
        trained["objection"] or advice,
    ]
    return Report(trained, "\n".join(lines))


@sanh.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--model",
    metavar="NAME",
    help=f"A model's file, or one of: {_NAMES}. By default the one that pre-scores.",
)
@_version_option
@settings_option
@click.option("--out", type=click.Path(path_type=Path), help="Write FILE's rows with their scores.")
def score(file: Path | None, out: Path | None, **choice: Any) -> Report:
    """Give each pair of FILE its probability of being a paraphrase, in the file's order.

    Without FILE, score the workspace's candidates, and make this the model that pre-scores.
    overlap and entail need no training.
    """
    from annotator.operations import scoring

    named = Path(choice["model"] or "")
    if named.is_file() and str(named) not in SCORERS:
        choice |= {"model": None, "model_file": named}
    elif named.suffix == ".zip":
        raise click.BadParameter(f"{named} does not exist", param_hint="--model")
    if file is None and (out or "model_file" in choice):
        raise click.UsageError("--out and a model's file need a FILE of pairs to score.")
    if file is None:
        done = scoring.score(console_call(), choice | {"catch_up": False})
        warn(*done["warnings"])
        text = "{model} version {version} now pre-scores: {scored:,} new scores."
        return Report(done, text.format(**done))
    scored = scoring.score_pairs(console_call(), choice | {"file": file, "out": out})
    warn(*scored.warnings)
    lines = ("-" if value is None else f"{value:.4f}" for value in scored.scores)
    if scored.accuracy is not None:
        accuracy = with_interval(scored.accuracy, scored.low or 0, scored.high or 1)
        figures = (
            f"Accuracy {accuracy} and F1 {scored.f1:.1%} on {scored.n:,} pairs of {file.name}."
        )
        # Without --out, standard output is the scores alone.
        click.echo(figures, err=not out)
    text = f"Wrote {len(scored.scores):,} rows to {out}." if out else "\n".join(lines)
    return Report(scored.model_dump(exclude_defaults=True), text)


@export_group.command("model")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--model", metavar="NAME", help="A stored model; by default the one that pre-scores.")
@_version_option
def export_model(**options: Any) -> Report:
    """Write a model as one file. `sanh score FILE --model OUT` then needs no workspace."""
    from annotator.operations import scoring

    done = scoring.export_model(console_call(), options)
    warn(*done["warnings"])
    return Report(done, "Wrote {model} version {version} to {path}.".format(**done))


@sanh.command()
@click.option(
    "--model",
    "models",
    metavar="NAME",
    multiple=True,
    help="In place of svm and siamese. Repeatable.",
)
@click.option(
    "--out", type=click.Path(path_type=Path), help="A folder for Markdown, CSV and LaTeX."
)
@seed_option
def compare(**options: Any) -> Report:
    """Train models on the base corpus, the new pairs and both, and test each on each."""
    from annotator.operations import comparing
    from corpus.reports.comparison_tables import comparison_tables, describe_method

    found = comparing.compare(console_call(), options)
    warn(*found["warnings"])
    tables = (f"{one.title}\n{table(one.header, one.rows)}" for one in comparison_tables(found))
    return Report(found, "\n\n".join([*tables, describe_method(found)]))


@sanh.command()
def models() -> Report:
    """List the stored models, the newest first."""
    from annotator.operations.models import models as list_models
    from model.training.merit import describe_figures, training_pairs

    stored = list_models(console_call())
    rows = [
        (
            each["name"],
            each["version"],
            training_pairs(each["metrics"]) or "-",
            "yes" if each["pre_scores"] else "",
            next(iter(describe_figures(each["metrics"])), ""),
        )
        for each in stored
    ]
    text = table(("model", "version", "trained on", "pre-scores", "measured"), rows)
    nothing = "No model is stored, so word overlap pre-scores. See `sanh train`."
    return Report({"models": stored}, text if stored else nothing)
