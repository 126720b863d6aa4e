"""Running an operation in the background, and what each person may see of such a job."""

import importlib
import pkgutil
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from annotator import operations
from annotator.operations.base import OPERATIONS, AsJob, Call, Operation, Options, Params, operation
from corpus.errors import NotFound
from corpus.labelling.blindness import may_see_labels
from corpus.language import _
from corpus.workspace import jobs as stored
from corpus.workspace.jobs import Job, State


class OneJob(Params):
    job: int


class WhichJobs(Params):
    kinds: tuple[str, ...] = ()
    states: tuple[State, ...] = ()
    before: int | None = None
    limit: int | None = None


@cache
def job_kinds() -> dict[str, AsJob[Any]]:
    """Return every operation that can run as a job, by name."""
    for module in pkgutil.iter_modules(operations.__path__):
        importlib.import_module(f"{operations.__name__}.{module.name}")
    return {name: one.job for name, one in sorted(OPERATIONS.items()) if one.job}


def job_operation(kind: str) -> Operation[Any, Any]:
    # A job's own process has loaded its operation, and starts sooner without all the others.
    if not (kind in OPERATIONS and OPERATIONS[kind].job) and kind not in job_kinds():
        raise no_such_job(kind, job_kinds())
    return OPERATIONS[kind]


def no_such_job(kind: str, offered: Iterable[str]) -> NotFound:
    names = ", ".join(offered)
    return NotFound(
        _("There is no job called {name}. Choose from: {names}.", name=kind, names=names)
    )


def start_job(
    call: Call, kind: str, options: Options = None, *, unless_running: bool = False
) -> Job:
    """Queue a job for the worker. It is refused now for whatever would refuse the operation."""
    params = job_operation(kind).admit(call, options).model_dump(mode="json")
    starter = call.person.id if call.person else None
    return stored.create_job(
        call.workspace, kind, params, person_id=starter, unless_running=unless_running
    )


@operation(role="administrator", reveals_labels=False)
def list_jobs(call: Call, params: WhichJobs) -> list[Job]:
    """Return the latest jobs, the newest first."""
    return _as_seen_by(call, stored.list_jobs(call.workspace, **params.model_dump()))


@operation(role="administrator", reveals_labels=False)
def watch_job(call: Call, params: OneJob) -> Job:
    """Return a job's state, progress and result."""
    return _as_seen_by(call, [stored.get_job(call.workspace, params.job)])[0]


@operation(role="administrator", reveals_labels=False)
def cancel_job(call: Call, params: OneJob) -> Job:
    """Cancel a job that waits, or ask one that runs to stop."""
    return _as_seen_by(call, [stored.cancel_job(call.workspace, params.job)])[0]


@operation(role="administrator", reveals_labels=False)
def retry_job(call: Call, params: OneJob) -> Job:
    """Queue a job again. It is refused for whatever would refuse a new one."""
    job = stored.get_job(call.workspace, params.job)
    return start_job(call, job.kind, job.params, unless_running=True)


def may_retry(call: Call, job: Job) -> bool:
    """Say whether this person may run the job again, which can reveal a label by failing."""
    return not _reveals_labels(job) or _sees_labels(call)


def later_try(call: Call, job: Job) -> Job | None:
    """Return the latest job after this one that was asked to do the same."""
    later = stored.list_jobs(call.workspace, kinds=[job.kind], after=job.id)
    return next((one for one in later if one.params == job.params), None)


def _as_seen_by(call: Call, jobs: Iterable[Job]) -> list[Job]:
    """Return the jobs, without what would reveal a label to someone who is labelling."""
    return list(jobs if _sees_labels(call) else map(_blinded, jobs))


def _sees_labels(call: Call) -> bool:
    return call.person is None or may_see_labels(call.workspace, call.person)


def _reveals_labels(job: Job) -> bool:
    return job_operation(job.kind).reveals_labels is not False


def _blinded(job: Job) -> Job:
    # A count of candidates or of training pairs moves when two people agree.
    if not _reveals_labels(job):
        counted = job.result and "candidates" in job.result
        return replace(job, result=(job.result or {}) | {"candidates": None}) if counted else job
    error = job.error and _(
        "It failed. The cause may tell of labels, so it shows only in the full view, which you can "
        "open on the Dashboard."
    )
    return replace(job, done=0, total=0, result=None, error=error)
