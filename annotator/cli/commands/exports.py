from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from annotator.cli.console import counted, warn
from annotator.cli.root import Report, console_call, export_group, sanh, with_options
from corpus.pairs.folds import GROUPINGS
from corpus.records import Origin
from corpus.relations import Definition

_RATE = click.FloatRange(0, 1)
corpus_option = click.option(
    "--corpus", metavar="NAME", multiple=True, help="Only this base corpus, or new. Repeatable."
)
_selection_options = with_options(
    click.option("--round", metavar="NAME", help="Only the pairs of this round."),
    click.option(
        "--origin",
        type=click.Choice(get_args(Origin)),
        multiple=True,
        help="Only these. Repeatable.",
    ),
    corpus_option,
    click.option("--spaced", is_flag=True, help="Space all punctuation, as vnPara does."),
    click.option("--min-wor", type=_RATE, default=0.0, help="The least word overlap."),
    click.option("--max-wor", type=_RATE, default=1.0, help="The most word overlap."),
    click.option("--balance", is_flag=True, help="Thin the larger class of each split."),
    click.option("--segmented", is_flag=True, help="Join the syllables of a word by underscores."),
    click.option(
        "--definition",
        type=click.Choice(get_args(Definition), case_sensitive=False),
        default="standard",
        help="What is a paraphrase. strict: only the same; lenient: also where one says more.",
    ),
    click.option("--paragraphs", is_flag=True, help="Add each sentence's paragraph."),
    click.option("--seed", type=int, default=0, help="Seeds the folds and the thinning."),
)
_export_options = with_options(
    click.argument("out", type=click.Path(path_type=Path)),
    click.option(
        "--format",
        metavar="NAME",
        type=str.lower,
        help="tsv, csv, xlsx, jsonl, parquet, vnpara or mrpc. By default as OUT ends, or tsv.",
    ),
    _selection_options,
)
_grouping_option = click.option(
    "--grouping",
    type=click.Choice(GROUPINGS),
    default="topic",
    help="What stays in one fold. sentence is finer; random lets sentences leak.",
)


def _nested(options: dict[str, Any]) -> dict[str, Any]:
    from corpus.exports.selection import Selection

    return {"selection": {name: options.pop(name) for name in Selection.model_fields}} | options


def _export(content: str, **options: Any) -> Report:
    from annotator.operations.exports import export

    result = export(console_call(), _nested(options) | {"content": content})
    warn(*result.warnings)
    files = [f"  {name}: {rows:,}" for name, rows in result.files.items()]
    summary = f"Wrote {counted(result.written, 'rows')} to {result.path}."
    return Report(asdict(result), "\n".join([summary, *files]))


def _export_command(content: str, description: str, *more: Any) -> None:
    command = export_group.command(content, help=description)
    with_options(command, _export_options, *more)(partial(_export, content))


_export_command("pairs", "Write the pairs that have a final label.")
_export_command("candidates", "Write the pairs without a final label, with overlap and score.")
_export_command(
    "labels",
    "Write each annotator's labels, under pseudonyms.",
    click.option("--notes", is_flag=True, help="Add their notes, which may name people."),
)
_export_command("splits", "Write train, dev and test into the folder OUT.")
_export_command(
    "folds",
    "Write stratified folds into the folder OUT, and the reserved test groups as heldout.",
    click.option("--folds", type=click.IntRange(2, 100), default=5, help="How many."),
    _grouping_option,
)


@sanh.command()
@click.argument("name")
@click.option("--text/--no-text", default=True, help="Without, addresses and hashes stand for it.")
@click.option("--licence", default="other", help='Of your labels, such as "CC BY 4.0".')
@click.option(
    "--authors", default="", metavar="NAMES", help="For the citation, with commas between."
)
@click.option("--background", default="", metavar="TEXT", help="Who the annotators are.")
@click.option("--consent", default="", metavar="TEXT", help="How the annotators consented.")
@click.option("--pay", default="", metavar="TEXT", help="What the annotators were paid.")
@_grouping_option
@_selection_options
def release(**options: Any) -> Report:
    """Freeze a named version of the corpus, with its splits, checksums and dataset card."""
    from annotator.operations import exports

    made = exports.release(console_call(), _nested(options))
    warn(*made.warnings)
    sizes = ", ".join(f"{split} {count:,}" for split, count in made.splits.items())
    return Report(asdict(made), f"Released {made.name} ({sizes}) in {made.path}")
