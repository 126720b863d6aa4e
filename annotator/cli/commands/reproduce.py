from pathlib import Path
from typing import Any

import click

from annotator.cli.commands.models import seed_option, settings_option
from annotator.cli.console import warn
from annotator.cli.root import Report, console_call, sanh
from corpus.pairs.folds import GROUPINGS

PAPERS = ("bach", "dinh")


@sanh.command()
@click.argument("data", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    default="reproduction",
    help="The folder for report.md, the tables and the figures.",
)
@click.option(
    "--paper",
    "papers",
    type=click.Choice(PAPERS, case_sensitive=False),
    multiple=True,
    default=PAPERS,
    help="Only this paper. bach takes a minute or two and downloads nothing.",
)
@click.option(
    "--encoder",
    "encoders",
    metavar="NAME",
    multiple=True,
    default=("mbert", "xlm-r", "phobert"),
    help="An encoder for Table VII: also minilm, a hub name or a folder. May be repeated.",
)
@settings_option
@click.option(
    "--grouping",
    type=click.Choice(GROUPINGS),
    default="random",
    help="What stays in one fold. The papers' folds are random.",
)
@seed_option
def reproduce(**options: Any) -> Report:
    """Write Bach's Tables I-IV and Dinh's Table VII and Figures 4-7 for a corpus.

    The published vnPara figures stand beside ours. --set applies to the Siamese network. A row
    whose encoder or resource is missing says so, and the others are still measured.
    """
    from annotator.operations import models

    result = models.reproduce(console_call(), options)
    warn(*result["warnings"])
    return Report(result, f"Wrote {result['report']}, with its tables and figures beside it.")
