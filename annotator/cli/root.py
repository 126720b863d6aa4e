"""The `sanh` command, and what all its subcommands share."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from annotator.operations.base import Call

DEFAULT_HOME = "sanh-data"
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Report:
    """What a command has to say: `data` with --json, and `text` otherwise."""

    data: Any
    text: str
    exit_code: int = 0


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        context.meta[option.opts[0]] = value


def _shared_options(*, hidden: bool) -> list[click.Parameter]:
    """They may stand before or after the command's name."""
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    return [
        click.Option(
            ["--home"],
            metavar="DIR",
            hidden=hidden,
            help=f"The workspace folder (SANH_HOME, default ./{DEFAULT_HOME}).",
            **shared,
        ),
        click.Option(
            ["--dask"],
            metavar="ADDRESS",
            hidden=hidden,
            help="A Dask scheduler for the heavy stages (SANH_DASK).",
            **shared,
        ),
        click.Option(["--json"], is_flag=True, help="Print one JSON value.", **shared),
    ]


class Command(click.Command):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.params += _shared_options(hidden=True)

    def invoke(self, ctx: click.Context) -> None:
        if scheduler := ctx.meta.get("--dask"):
            os.environ["SANH_DASK"] = scheduler
        as_json = ctx.meta.get("--json")
        # Libraries print, and that must not end up in the JSON.
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            report: Report | None = super().invoke(ctx)
        if report:
            click.echo(json.dumps(report.data, allow_nan=False) if as_json else report.text)
            ctx.exit(report.exit_code)


class Group(click.Group):
    command_class = Command
    group_class = type


@click.group(
    cls=Group,
    params=_shared_options(hidden=False),
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="sanh")
def sanh() -> None:
    """Build a Vietnamese paraphrase corpus from the news. Start with `sanh serve`."""


@sanh.group("import")
def import_group() -> None:
    """Bring in articles, pairs or labels."""


@sanh.group("export")
def export_group() -> None:
    """Write articles, candidates, labelled pairs or folds."""


def with_options(*options: Callable[..., Any]) -> Callable[[Function], Function]:
    """One decorator for a set of options that several commands share."""

    def decorate(command: Function) -> Function:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def home_folder() -> Path:
    given = click.get_current_context().meta.get("--home")
    return Path(given or os.environ.get("SANH_HOME") or DEFAULT_HOME)


def console_call() -> "Call":
    """Return the `Call` with which a command runs an operation."""
    from annotator.cli.console import console_progress
    from annotator.jobs.watchdog import watched
    from annotator.operations.base import Call

    call = Call(home_folder(), progress=console_progress(), guard=watched)
    click.get_current_context().call_on_close(call.close)
    return call
