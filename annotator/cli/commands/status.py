from dataclasses import asdict

from annotator.cli.console import warn
from annotator.cli.root import Report, console_call, sanh
from corpus.errors import NotFound


@sanh.command()
def status() -> Report:
    """Show where the corpus stands."""
    from annotator.operations import reports
    from corpus.reports.status import Status

    try:
        counts = asdict(reports.status(console_call()))
    except NotFound as error:
        warn(str(error))
        counts = asdict(Status())
    return Report(counts, "\n".join(f"{name:<12}{count:>10,}" for name, count in counts.items()))
