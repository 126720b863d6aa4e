from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.commands.models import data_argument, model_option
from annotator.cli.console import console_progress, table, warn
from annotator.cli.root import Report, open_workspace, sanh


@sanh.command()
def retrain() -> Report:
    """Retrain now. The new model takes over only if it does no worse on the dev groups."""
    from model.training import retraining

    result = asdict(retraining.retrain(open_workspace(), progress=console_progress()))
    return Report(result, retraining.describe_retraining(result))


@sanh.command()
def rollback() -> Report:
    """Let the model that pre-scored before the present one do so again."""
    from model.training.prescoring import choose_model, prescore
    from model.training.retraining import previous_model

    workspace = open_workspace()
    name, version = previous_model(workspace)
    stored = choose_model(workspace, name, version=version)
    done = prescore(workspace, stored, progress=console_progress())
    return Report(asdict(done), f"{done.model} version {done.version} pre-scores again.")


@sanh.command()
@data_argument
@model_option
@click.option(
    "--strategy",
    "strategies",
    metavar="NAME",
    multiple=True,
    default=["mix", "uncertainty"],
    help="One to compare with random. May be repeated.",
)
@click.option("--labels", type=click.IntRange(1), default=400, help="How far to go.")
@click.option("--batch", type=click.IntRange(1), default=20, help="Labels between retrainings.")
@click.option("--seeds", type=click.IntRange(1, 100), default=5, help="How many runs of each.")
@click.option("--positives", type=click.FloatRange(0.01, 0.99), help="Thin paraphrases to this.")
@click.option(
    "--contrasts",
    type=click.FloatRange(0, 10),
    default=0.0,
    help="Add this many pairs made by rule for each pair of the pool.",
)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="A PNG to write.")
def simulate(data: Path | None, plot: Path | None, **replay: Any) -> Report:
    """Replay selection strategies on a labelled corpus, to see how many labels each needs."""
    from model.datasets import file_dataset, workspace_dataset
    from model.selection import simulation

    dataset = file_dataset(data, every_row=True) if data else workspace_dataset(open_workspace())
    for warning in dataset.warnings:
        warn(warning)
    result = simulation.simulate(
        dataset.pairs, simulation.Replay(**replay), progress=console_progress()
    )
    if plot:
        simulation.plot_curves(result, plot)
    curves = result["strategies"]
    rows = [
        (
            count,
            *(
                "{:.3f} ({:.3f}-{:.3f})".format(*(one[k][n] for k in ("macro_f1", "low", "high")))
                for one in curves.values()
            ),
        )
        for n, count in enumerate(result["labels"])
    ]
    heading = "Macro-F1: the mean over seeds, then the worst and the best seed."
    return Report(result, f"{heading}\n{table(('labels', *curves), rows)}")
