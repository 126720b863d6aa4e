from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import click

from annotator.cli.console import console_progress, warn
from annotator.cli.root import Report, checked, export_group, open_workspace, sanh, with_options
from corpus.pairs.folds import GROUPINGS
from corpus.records import Origin

_RATE = click.FloatRange(0, 1)
_selection_options = with_options(
    click.option("--round", metavar="NAME", help="Only the pairs of this round."),
    click.option("--origin", type=click.Choice(get_args(Origin)), help="Only these."),
    click.option("--min-wor", type=_RATE, default=0.0, help="The least word overlap."),
    click.option("--max-wor", type=_RATE, default=1.0, help="The most word overlap."),
    click.option("--balance", is_flag=True, help="Thin the larger class of each split."),
    click.option("--segmented", is_flag=True, help="Join the syllables of a word by underscores."),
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


@export_group.command("pairs")
@_export_options
def export_pairs(**options: Any) -> Report:
    """Write the pairs that have a final label."""
    return _export("pairs", **options)


@export_group.command("candidates")
@_export_options
def export_candidates(**options: Any) -> Report:
    """Write the pairs without a final label, with their word overlap and score."""
    return _export("candidates", **options)


@export_group.command("labels")
@_export_options
def export_labels(**options: Any) -> Report:
    """Write each annotator's labels, under pseudonyms."""
    return _export("labels", **options)


@export_group.command("splits")
@_export_options
def export_splits(**options: Any) -> Report:
    """Write train, dev and test into the folder OUT."""
    return _export("splits", **options)


@export_group.command("folds")
@_export_options
@click.option("--folds", type=click.IntRange(2, 100), default=5, help="How many.")
@_grouping_option
def export_folds(**options: Any) -> Report:
    """Write stratified folds into the folder OUT, and the reserved test groups as heldout."""
    return _export("folds", **options)


def _export(content: str, *, out: Path, **options: Any) -> Report:
    from corpus.exports.writing import ExportOptions, export

    wish = checked(ExportOptions, content=content, selection=_take_selection(options), **options)
    result = export(open_workspace(), wish, out)
    for warning in result.warnings:
        warn(warning)
    files = [f"  {name}: {rows:,}" for name, rows in result.files.items()]
    return Report(asdict(result), "\n".join([f"Wrote {result.written:,} rows to {out}.", *files]))


def _take_selection(options: dict[str, Any]) -> dict[str, Any]:
    from corpus.exports.selection import Selection

    return {name: options.pop(name) for name in Selection.model_fields}


@sanh.command()
@click.argument("name")
@click.option("--text/--no-text", default=True, help="Without, addresses and hashes stand for it.")
@click.option("--licence", default="other", type=str.lower, help="Its Hugging Face identifier.")
@_grouping_option
@_selection_options
def release(**options: Any) -> Report:
    """Freeze a named version of the corpus, with its splits, checksums and dataset card."""
    from corpus.releases.freezing import ReleaseOptions, make_release

    wish = checked(ReleaseOptions, selection=_take_selection(options), **options)
    made = make_release(open_workspace(), wish, progress=console_progress())
    for warning in made.warnings:
        warn(warning)
    sizes = ", ".join(f"{split} {count:,}" for split, count in made.splits.items())
    return Report(asdict(made), f"Released {made.name} ({sizes}) in {made.path}")
