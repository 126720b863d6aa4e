from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.commands.models import data_argument, model_option
from annotator.cli.console import table, warn
from annotator.cli.root import Report, console_call, sanh


@sanh.command()
def retrain() -> Report:
    """Retrain svm, siamese and evidence, and score the candidates.

    The one that does best on the dev split of the new pairs pre-scores.
    """
    from annotator.operations import scoring
    from model.training.retraining import describe_retraining

    result = scoring.retrain(console_call())
    warn(*result["warnings"])
    return Report(result, describe_retraining(result))


@sanh.command()
def rollback() -> Report:
    """Let the model that pre-scored before the present one do so again."""
    from annotator.operations import scoring

    done = scoring.rollback(console_call())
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
    from annotator.operations import models

    result = models.simulate(console_call(), {"data": data, "plot": plot, "replay": replay})
    warn(*result["warnings"])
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
