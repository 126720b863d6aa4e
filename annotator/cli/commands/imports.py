from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.console import stored_and_dropped, warn
from annotator.cli.root import Report, console_call, import_group, with_options


def _column(name: str, holds: str) -> Callable[..., Any]:
    return click.option(name, metavar="COLUMN", help=f"The column of {holds}, by name or number.")


def _word(name: str, means: str) -> Callable[..., Any]:
    return click.option(name, metavar="WORD", multiple=True, help=f"A further word for {means}.")


reading_options = with_options(
    _column("--sentence1", "the first sentence"),
    _column("--sentence2", "the second sentence"),
    _column("--label", "the label ('' for none)"),
    _column("--group", "groups that must stay in one split"),
    _column("--annotator", "the annotator's name"),
    click.option(
        "--annotator-column",
        "annotator_columns",
        metavar="COLUMN",
        multiple=True,
        help="A column that holds one annotator's labels. Repeat it for each.",
    ),
    click.option("--by", "annotator_name", metavar="NAME", help="Who gave all of these labels."),
    click.option("--header/--no-header", default=None, help="Whether a row names the columns."),
    click.option("--sheet", help="The workbook's sheet."),
    click.option("--encoding", help="The encoding of text that is not Unicode, such as cp1258."),
    _word("--yes", "a paraphrase"),
    _word("--no", "a non-paraphrase"),
    _word("--unlabelled", "no label"),
    click.option("--underscores", is_flag=True, help="Words are joined_by_underscores."),
)
_import_options = with_options(
    click.argument("path", type=click.Path(path_type=Path)),
    reading_options,
    click.option("--dry-run", is_flag=True, help="Report what would happen, and store nothing."),
    click.option("--cite", default="", metavar="TEXT", help="How a release should cite this."),
)


@import_group.command("pairs")
@_import_options
def import_pairs(**options: Any) -> Report:
    """Import pairs, with their labels if they have any. All of them are stored, or none.

    PATH is a table (TSV, CSV, xlsx, JSON Lines, Parquet) with `sentence1`, `sentence2` and
    optionally `label`, a vnPara folder, MRPC, or an export of Label Studio or doccano.
    """
    return _import(as_votes=False, **options)


@import_group.command("labels")
@_import_options
def import_labels(**options: Any) -> Report:
    """Import each annotator's labels, creating the pairs and people that are missing.

    PATH is a table with `sentence1`, `sentence2`, `annotator` and `label`, a sheet with a column
    for each annotator, or an export of Label Studio or doccano.
    """
    return _import(as_votes=True, **options)


def _import(*, path: Path, as_votes: bool, dry_run: bool, cite: str, **options: Any) -> Report:
    from annotator.operations import imports
    from corpus.compute.parallel import collect_garbage_rarely

    collect_garbage_rarely()
    wanted = {"path": path, "options": options, "as_votes": as_votes, "citation": cite}
    result = imports.import_pairs(console_call(), wanted | {"dry_run": dry_run})
    for warning in result.warnings:
        warn(warning)
    lines = [
        "Dry run: nothing was changed. An import would say:" if dry_run else "",
        stored_and_dropped(result.stored, "labels" if as_votes else "pairs", result.dropped),
        f"Conflicting labels: {result.conflicts:,}." if result.conflicts else "",
        f"Annotators: {', '.join(result.annotators)}. Next: sanh agreement"
        if result.annotators
        else "",
    ]
    return Report(asdict(result), "\n".join(filter(None, lines)))
