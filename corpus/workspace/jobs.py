"""The table of background jobs, which is both their queue and their history."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import insert, select, update

from corpus.errors import NotFound, UserError
from corpus.language import _, current_language
from corpus.workspace import Workspace
from db.tables.work import jobs

State = Literal["waiting", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[State, ...] = ("waiting", "running")
# A job that keeps dying may be what kills the machine.
MAX_ATTEMPTS = 3
MAX_WAITING = 100


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    params: dict[str, Any]
    person_id: int | None
    language: str
    state: State
    stage: str
    done: int
    total: int
    attempts: int
    cancel_requested: bool
    result: dict[str, Any] | None
    error: str | None
    created_at: float
    ended_at: float | None

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED


def create_job(
    workspace: Workspace,
    kind: str,
    params: Mapping[str, Any],
    *,
    person_id: int | None = None,
    unless_running: bool = False,
) -> Job:
    """Return a new waiting job, or the one that already waits to do just this.

    One that is already running may have missed the latest data, so it serves only if asked.
    """
    with workspace.write() as connection:
        rows = connection.execute(select(jobs).where(jobs.c.state.in_(UNFINISHED)))
        unfinished = [job for job in (Job(*row) for row in rows) if not job.cancel_requested]
        waiting = [job for job in unfinished if job.state == "waiting"]
        for job in unfinished if unless_running else waiting:
            if (job.kind, job.params) == (kind, params):
                return job
        if len(waiting) >= MAX_WAITING:
            raise UserError(
                _("{count} jobs are waiting. Let some finish, or cancel them.", count=len(waiting))
            )
        created = insert(jobs).values(
            kind=kind,
            params=params,
            person_id=person_id,
            language=current_language(),
            state="waiting",
            created_at=time.time(),
        )
        return Job(**connection.execute(created.returning(jobs)).one()._asdict())


def get_job(workspace: Workspace, job_id: int) -> Job:
    with workspace.read() as connection:
        row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    if row is None:
        raise NotFound(_("There is no job {id}.", id=job_id))
    return Job(*row)


def list_jobs(
    workspace: Workspace,
    *,
    kinds: Collection[str] = (),
    states: Collection[State] = (),
    before: int | None = None,
    after: int = 0,
    limit: int | None = None,
) -> list[Job]:
    """Return the jobs of these kinds and states, the newest first."""
    query = select(jobs).where(jobs.c.id > after).order_by(jobs.c.id.desc()).limit(limit)
    if kinds:
        query = query.where(jobs.c.kind.in_(kinds))
    if states:
        query = query.where(jobs.c.state.in_(states))
    if before is not None:
        query = query.where(jobs.c.id < before)
    with workspace.read() as connection:
        return [Job(*row) for row in connection.execute(query)]


def claim_job(workspace: Workspace, job_id: int) -> Job | None:
    """Mark a waiting job as running. None if it was cancelled, or somebody else has it."""
    return _change(workspace, job_id, "waiting", state="running", attempts=jobs.c.attempts + 1)


def report_progress(workspace: Workspace, job_id: int, stage: str, done: int, total: int) -> bool:
    """Store a job's progress, and return whether it should go on."""
    job = _change(workspace, job_id, "running", stage=stage, done=int(done), total=int(total))
    return job is not None and not job.cancel_requested


def end_job(
    workspace: Workspace,
    job_id: int,
    state: State,
    *,
    result: Mapping[str, Any] | None = None,
    error: str | None = None,
) -> None:
    """Record how a job ended, unless it has ended already."""
    ending = {"state": state, "result": result, "error": error, "ended_at": time.time()}
    _change(workspace, job_id, "running", **ending)


def cancel_job(workspace: Workspace, job_id: int) -> Job:
    return (
        _change(workspace, job_id, "waiting", state="cancelled", ended_at=time.time())
        or _change(workspace, job_id, "running", cancel_requested=True)
        or get_job(workspace, job_id)
    )


def recover_job(workspace: Workspace, job_id: int) -> None:
    """Let a job whose process has died wait again, unless it has had all its attempts."""
    job = get_job(workspace, job_id)
    if job.cancel_requested:
        end_job(workspace, job_id, "cancelled")
    elif job.attempts < MAX_ATTEMPTS:
        _change(workspace, job_id, "running", state="waiting")
    else:
        error = _(
            "The job was interrupted {count} times. Check that the machine has free memory and "
            "disk, then retry it.",
            count=job.attempts,
        )
        end_job(workspace, job_id, "failed", error=error)


def _change(workspace: Workspace, job_id: int, only_if: State, **values: Any) -> Job | None:
    change = update(jobs).where(jobs.c.id == job_id, jobs.c.state == only_if).values(values)
    with workspace.write() as connection:
        row = connection.execute(change.returning(jobs)).first()
    return Job(**row._asdict()) if row else None
