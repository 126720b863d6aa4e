import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli.console import stored_and_dropped, table, warn
from annotator.cli.root import Report, console_call, import_group, with_options
from corpus.relations import PARAPHRASES

if TYPE_CHECKING:
    from corpus.imports.changes import Imported


def _column(name: str, holds: str) -> Callable[..., Any]:
    return click.option(name, metavar="COLUMN", help=f"The column of {holds}, by name or number.")


def _word(name: str, means: str) -> Callable[..., Any]:
    return click.option(name, metavar="WORD", multiple=True, help=f"A further word for {means}.")


reading_options = with_options(
    _column("--sentence1", "the first sentence"),
    _column("--sentence2", "the second sentence"),
    _column("--label", "the label ('' for none)"),
    _column("--final", "the final label, beside annotators' own"),
    _column("--relation", "the relation"),
    _column("--tags", "the tags"),
    _column("--group", "groups that must stay in one split"),
    _column("--split", "the split (train, dev or test)"),
    _column("--annotator", "the annotator's name"),
    click.option(
        "--annotator-column",
        "annotator_columns",
        metavar="COLUMN",
        multiple=True,
        help="A column that holds one annotator's labels. Repeat it for each.",
    ),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="A column not to read."),
    click.option("--by", "annotator_name", metavar="NAME", help="Who gave all of these labels."),
    click.option(
        "--name",
        "names",
        metavar="OLD=NEW",
        multiple=True,
        help="Who an annotator of the file is, such as 1=Lan. Repeat it for each.",
    ),
    click.option("--header/--no-header", default=None, help="Whether a row names the columns."),
    click.option("--sheet", help="The workbook's sheet."),
    click.option("--encoding", help="The encoding of text that is not Unicode, such as cp1258."),
    _word("--yes", "a paraphrase"),
    _word("--no", "a non-paraphrase"),
    _word("--unlabelled", "no label"),
    click.option("--underscores", is_flag=True, help="Words are joined_by_underscores."),
    click.option(
        "--definition",
        type=click.Choice(list(PARAPHRASES)),
        default="standard",
        help="What the labels mean, where they stand beside relations.",
    ),
)
_import_options = with_options(
    click.argument("path", type=click.Path(path_type=Path)),
    reading_options,
    click.option("--dry-run", is_flag=True, help="Report what would happen, and store nothing."),
    click.option("--cite", default="", metavar="TEXT", help="How a release should cite this."),
    click.option("--replace", is_flag=True, help="Correct the labels of earlier imports."),
    click.option(
        "--base",
        metavar="NAME",
        help="Make the pairs this base corpus. vnPara's layout is vnPara; '' makes it none.",
    ),
)


@import_group.command("pairs")
@_import_options
def import_pairs(**options: Any) -> Report:
    """Import pairs, with their labels if they have any. All of them are stored, or none.

    PATH is a table (TSV, CSV, xlsx, JSON Lines, Parquet) with `sentence1`, `sentence2` and
    optionally `label`, a vnPara folder, MRPC, or an export of Label Studio, doccano, Prodigy,
    Argilla or Potato.
    """
    return _import(as_votes=False, **options)


@import_group.command("labels")
@_import_options
def import_labels(**options: Any) -> Report:
    """Import each annotator's labels, creating the pairs and people that are missing.

    PATH is a table with `sentence1`, `sentence2`, `annotator` and `label`, a sheet with a column
    for each annotator, or an export of Label Studio, doccano, Prodigy, Argilla or Potato.
    """
    return _import(as_votes=True, **options)


def _import(
    *,
    path: Path,
    as_votes: bool,
    dry_run: bool,
    cite: str,
    replace: bool,
    base: str | None,
    **options: Any,
) -> Report:
    from annotator.operations import imports

    wanted = {"path": path, "options": options, "as_votes": as_votes, "citation": cite}
    wanted |= {"dry_run": dry_run, "replace": replace, "base": base}
    result = imports.import_pairs(console_call(), wanted)
    warn(*result.warnings)
    lines = [
        "Dry run: nothing was changed. An import would say:" if dry_run else "",
        _reading(result),
        stored_and_dropped(result.stored, "labels" if as_votes else "pairs", result.dropped),
        f"They are the base corpus {result.base}." if result.base else "",
        f"Corrected final labels: {result.corrected:,}." if result.corrected else "",
        f"Conflicting labels: {result.conflicts:,}." if result.conflicts else "",
        f"Annotators: {', '.join(result.annotators)}. Next: sanh agreement"
        if result.annotators
        else "",
        "" if dry_run else "To take it back, see `sanh import list` and `sanh import undo`.",
    ]
    return Report(asdict(result), "\n".join(filter(None, lines)))


def _reading(result: "Imported") -> str:
    from corpus.formats.options import USES, describe_label_words

    uses = ((one.name[:60], USES[one.used_as or "ignore"].lower()) for one in result.columns)
    return (
        f"{table(('column', 'used as'), uses)}\n{describe_label_words(result.label_words)}".strip()
    )


@import_group.command("list")
def list_imports() -> Report:
    """List the imports of pairs, labels and articles, and the demo, the latest first."""
    from annotator.operations import imports

    def when(moment: float | None) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "no"

    found = imports.list_imports(console_call())
    rows = (
        (
            one.id,
            one.name,
            when(one.at),
            one.articles,
            one.pairs,
            one.labels,
            when(one.undone_at),
            one.base or "",
        )
        for one in found
    )
    text = table(("id", "name", "imported", "articles", "pairs", "labels", "undone", "base"), rows)
    return Report({"imports": list(map(asdict, found))}, text if found else "No imports yet.")


@import_group.command("base")
@click.argument("number", metavar="ID", type=int)
@click.argument("name")
def declare_base(number: int, name: str) -> Report:
    """Make an earlier import the base corpus NAME, which keeps its published labels.

    ID is its number in `sanh import list`. An empty NAME makes it an ordinary import again.
    """
    from annotator.operations import imports

    past = imports.declare_base(console_call(), {"id": number, "name": name})
    what = f"the base corpus {past.base}" if past.base else "an ordinary import"
    return Report(asdict(past), f"{past.name} is now {what}.")


@import_group.command("undo")
@click.argument("number", metavar="ID", type=int)
@click.option("--dry-run", is_flag=True, help="Say what would go, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first. Only a terminal is asked.")
def undo_import(number: int, dry_run: bool, yes: bool) -> Report:
    """Take back an import: what only it brought leaves rounds, models' data and exports.

    ID is its number in `sanh import list`. Imported again, its pairs get their splits anew.
    """
    from annotator.operations import imports
    from corpus.imports.undoing import consequences

    call = console_call()
    if sys.stdin.isatty() and not (yes or dry_run):
        planned = imports.undo_import(call, {"id": number, "dry_run": True})
        click.echo("\n".join(consequences(planned)), err=True)
        click.confirm(f"Undo the import of {planned.name}?", abort=True, err=True)
    undone = imports.undo_import(call, {"id": number, "dry_run": dry_run})
    title = "Dry run: nothing was changed. Undoing {} means:" if dry_run else "Undid {}."
    return Report(asdict(undone), "\n".join([title.format(undone.name), *consequences(undone)]))
