from dataclasses import asdict

from annotator.cli.console import warn
from annotator.cli.root import Report, open_workspace, sanh
from corpus.errors import NotFound


@sanh.command()
def status() -> Report:
    """Show where the corpus stands."""
    from corpus.reports.status import Status, corpus_status

    try:
        counts = asdict(corpus_status(open_workspace()))
    except NotFound as error:
        warn(str(error))
        counts = asdict(Status())
    return Report(counts, "\n".join(f"{name:<12}{count:>10,}" for name, count in counts.items()))
