from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.commands.imports import reading_options
from annotator.cli.console import warn
from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("data", required=False, type=click.Path(path_type=Path))
@reading_options
def audit(data: Path | None, **reading: Any) -> Report:
    """Tell how good a corpus is: balance, repeats, conflicts, leaks and hard pairs.

    DATA is anything that `sanh import pairs` reads, or a folder of folds or splits. By default it
    is the workspace's final labels.
    """
    from annotator.operations import audits
    from corpus.reports.audit import findings

    found = audits.audit(console_call(), {"path": data, "reading": reading}).audit
    for warning in found.warnings:
        warn(warning)
    return Report(asdict(found), "\n".join(findings(found)))
