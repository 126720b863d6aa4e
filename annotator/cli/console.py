"""Progress and warnings, on standard error."""

import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence

import click

from corpus.compute.isolation import mark_progress
from corpus.records import Progress


def warn(*messages: str) -> None:
    for message in messages:
        click.echo(f"Warning: {message}", err=True)


def console_progress() -> Progress:
    """A line for each stage, repeated now and then while the stage lasts."""
    pause = 2 if sys.stderr.isatty() else 15
    last_stage, last_time = "", 0.0

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        mark_progress(stage)
        if stage != last_stage or time.monotonic() - last_time > pause:
            last_stage, last_time = stage, time.monotonic()
            count = f": {done:,} of {total:,}" if total else f": {done:,}" if done else ""
            click.echo(f"{stage}{count}", err=True)

    return show


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def stored_and_dropped(stored: int, things: str, dropped: Mapping[str, int]) -> str:
    reasons = [f"  {count:,} dropped: {why.replace('_', ' ')}" for why, count in dropped.items()]
    return "\n".join([f"Stored {counted(stored, things)}.", *reasons])


def counted(count: int, things: str, one: str | None = None) -> str:
    """Return "2 pairs" or "1 pair". Without `one`, the first word in -s loses that letter."""
    if count == 1:
        things = one or re.sub(r"s\b", "", things, count=1)
    return f"{count:,} {things}"
