"""What someone who labels in an open round may see of a job."""

from collections.abc import Iterable
from dataclasses import replace

from corpus.accounts.people import Person
from corpus.labelling.blindness import may_see_labels
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.jobs import Job

_SAY_NOTHING_OF_LABELS = {
    "crawl",
    "demo",
    "import_articles",
    "import_pages",
    "mine",
    "top_up",
    "exclude",
    "takedown",
}


def may_start(workspace: Workspace, person: Person, kind: str) -> bool:
    """Whether a job fails can depend on one label."""
    return kind in _SAY_NOTHING_OF_LABELS or may_see_labels(workspace, person)


def as_seen_by(workspace: Workspace, person: Person, jobs: Iterable[Job]) -> list[Job]:
    return list(jobs if may_see_labels(workspace, person) else map(_blinded, jobs))


def _blinded(job: Job) -> Job:
    """A count of candidates or of training pairs moves when two people agree."""
    if job.kind == "mine" and job.result:
        return replace(job, result=job.result | {"candidates": None})
    if job.kind in _SAY_NOTHING_OF_LABELS:
        return job
    error = job.error and _(
        "It failed. The cause may tell of labels, so it shows only in the full view, which you can "
        "open on the Dashboard."
    )
    return replace(job, done=0, total=0, result=None, error=error)
