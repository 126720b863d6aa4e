"""The background worker: it runs the jobs that wait, and starts those that fall due."""

import logging
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from annotator.jobs.children import become_child, start_child, stop_child
from annotator.jobs.watchdog import SECONDS_BETWEEN_LOOKS, Runaway, Watchdog, marks_folder
from annotator.operations.base import Call
from annotator.operations.jobs import job_kinds, job_operation, start_job
from corpus.accounts.people import leads_language
from corpus.compute.isolation import MARKS_VARIABLE
from corpus.errors import UserError
from corpus.language import speaking
from corpus.workspace import Workspace
from corpus.workspace.jobs import (
    UNFINISHED,
    Job,
    claim_job,
    create_job,
    end_job,
    get_job,
    list_jobs,
    recover_job,
)
from corpus.workspace.opening import open_home
from corpus.workspace.staging import clear_leftovers

# A long crawl and a long funnel still leave a lane for short jobs.
LANES = 3
POLL_SECONDS = 0.25
DUE_SECONDS = 5
PAUSE_AFTER_FAILURE_SECONDS = 600
# How long a cancelled job may take to stop by itself.
GRACE_SECONDS = 5


@contextmanager
def running_worker(workspace: Workspace) -> Iterator[None]:
    """Keep a worker process alive for as long as the block lasts."""
    stopping = Event()

    def keep_alive() -> None:
        while not stopping.is_set():
            worker = start_child("annotator.jobs.worker", workspace)
            while not stopping.wait(1) and worker.poll() is None:
                pass
            stop_child(worker)

    keeper = Thread(target=keep_alive, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def work(workspace: Workspace) -> None:
    """Run jobs until killed. The table of jobs is the only queue."""
    # One job of a kind at a time: two would mine, train or crawl the same things.
    latest: dict[str, Future[None]] = {}
    lanes = ThreadPoolExecutor(LANES)
    next_due = time.monotonic() + DUE_SECONDS
    while True:
        with _surviving("Dispatching jobs"):
            busy = {kind for kind, supervised in latest.items() if not supervised.done()}
            for job in reversed(list_jobs(workspace, states=UNFINISHED)):
                if job.kind not in busy:
                    latest[job.kind] = lanes.submit(_supervise, workspace, job)
                    busy.add(job.kind)
        if time.monotonic() > next_due:
            start_due_jobs(workspace)
            with _surviving("Clearing what killed work left"):
                clear_leftovers(workspace.home)
            next_due = time.monotonic() + DUE_SECONDS
        time.sleep(POLL_SECONDS)


def _supervise(workspace: Workspace, job: Job) -> None:
    with _surviving(f"Supervising job {job.id}"), speaking(job.language):
        if claim_job(workspace, job.id):
            try:
                runaway = _run_watched(workspace, job)
            except UserError as error:
                runaway = Runaway(str(error))
            if runaway:
                end_job(workspace, job.id, "failed", error=runaway.message)
                if runaway.has_culprit:
                    create_job(workspace, job.kind, job.params, person_id=job.person_id)
        # If it still counts as running, its process or the last worker has died.
        recover_job(workspace, job.id)


def _run_watched(workspace: Workspace, job: Job) -> Runaway | None:
    with marks_folder() as marks:
        watchdog, variables = Watchdog(marks), {MARKS_VARIABLE: str(marks)}
        module = job_operation(job.kind).run.__module__
        child = start_child("annotator.jobs.runner", workspace, job.id, module, **variables)
        try:
            while not _ends_within(child, SECONDS_BETWEEN_LOOKS):
                if get_job(workspace, job.id).cancel_requested:
                    _ends_within(child, GRACE_SECONDS)
                    break
                if runaway := watchdog.look(child.pid):
                    return runaway
        finally:
            stop_child(child)
    return None


def start_due_jobs(workspace: Workspace) -> None:
    for name, kind in job_kinds().items():
        with _surviving(f"Asking whether {name} is due"):
            due = kind.due
            if due and _may_start(workspace, name) and (params := due(workspace)) is not None:
                with speaking(leads_language(workspace)):
                    start_job(Call.on(workspace), name, params)


def _may_start(workspace: Workspace, kind: str) -> bool:
    for last in list_jobs(workspace, kinds=[kind], limit=1):
        if last.state != "done":
            return time.time() - (last.ended_at or time.time()) > PAUSE_AFTER_FAILURE_SECONDS
    return True


def _ends_within(child: subprocess.Popen[bytes], seconds: float) -> bool:
    try:
        child.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True


@contextmanager
def _surviving(what: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        logging.exception("%s failed", what)


if __name__ == "__main__":
    work(open_home(Path(become_child()[0])))
