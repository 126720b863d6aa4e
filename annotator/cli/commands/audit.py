from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.commands.exports import corpus_option
from annotator.cli.commands.imports import reading_options
from annotator.cli.console import table, warn
from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("data", required=False, type=click.Path(path_type=Path))
@corpus_option
@reading_options
def audit(data: Path | None, corpus: tuple[str, ...], **reading: Any) -> Report:
    """Tell how good a corpus is: balance, copies, repeats, leaks, and what gives labels away.

    DATA is anything that `sanh import pairs` reads, or a folder or zip of folds or splits. By
    default it is the workspace's new pairs or, while there are none, its base corpus.
    """
    from annotator.operations import audits
    from corpus.reports.audit_report import findings, report_tables

    found = audits.audit(console_call(), {"path": data, "reading": reading, "corpus": corpus}).audit
    warn(*found.warnings)
    parts = [f"{one.title}\n{table(one.header, one.rows)}" for one in report_tables(found)]
    return Report(asdict(found), "\n\n".join([*parts, "\n".join(findings(found))]))
