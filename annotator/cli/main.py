"""The entry point of `sanh`."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

import click

from annotator.cli import commands
from annotator.cli.root import sanh
from corpus.errors import UserError


def load_commands() -> click.Group:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    return sanh


def main(arguments: Sequence[str] | None = None) -> None:
    # Loading libraries and bulk work make millions of objects without cycles. Looking for some
    # would cost a fifth of the time, and as much again at the exit.
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)
    # Windows would otherwise write to pipes and files in a code page without Vietnamese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        load_commands().main(arguments, prog_name="sanh")
    except UserError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        click.echo(
            f"Error: {error.strerror or error}{place}. Check the path, that no other program has "
            "it open and that the disk has room, then try again.",
            err=True,
        )
        sys.exit(1)
