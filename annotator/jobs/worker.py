"""The background worker: it feeds waiting jobs through Huey and starts those that fall due."""

import logging
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from annotator.jobs.children import become_child, start_child, stop_child
from annotator.operations.base import Call
from annotator.operations.jobs import job_kinds, start_job
from corpus.language import speaking
from corpus.workspace import Workspace
from corpus.workspace.jobs import UNFINISHED, claim_job, get_job, list_jobs, recover_job
from corpus.workspace.opening import open_home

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


class Worker:
    def __init__(self, workspace: Workspace) -> None:
        from huey import SqliteHuey

        self._workspace = workspace
        self._huey = SqliteHuey(filename=str(workspace.home / "queue.db"), results=False)
        self._enqueue = self._huey.task(name="job")(self._supervise)
        # One job of a kind at a time: two would mine, train or crawl the same things.
        self._busy_kinds: set[str] = set()

    def run(self) -> None:
        self._huey.flush()
        consumer = self._huey.create_consumer(
            workers=LANES, periodic=False, initial_delay=POLL_SECONDS, max_delay=POLL_SECONDS
        )
        consumer.start()
        next_due = time.monotonic() + DUE_SECONDS
        while not consumer.stop_flag.is_set():
            with _surviving("Dispatching jobs"):
                self._dispatch()
            if time.monotonic() > next_due:
                start_due_jobs(self._workspace)
                next_due = time.monotonic() + DUE_SECONDS
            time.sleep(POLL_SECONDS)

    def _dispatch(self) -> None:
        busy = set(self._busy_kinds)
        for job in reversed(list_jobs(self._workspace, states=UNFINISHED)):
            if job.kind in busy:
                continue
            if job.state == "running":
                # Nobody supervises it, so its process or the last worker has died.
                with speaking(job.language):
                    recover_job(self._workspace, job.id)
            else:
                self._busy_kinds.add(job.kind)
                self._enqueue(job.id, job.kind)
            busy.add(job.kind)

    def _supervise(self, job_id: int, kind: str) -> None:
        try:
            if claim_job(self._workspace, job_id):
                self._see_through(job_id)
        finally:
            self._busy_kinds.discard(kind)

    def _see_through(self, job_id: int) -> None:
        child = start_child("annotator.jobs.runner", self._workspace, job_id)
        try:
            while not _ends_within(child, 1):
                if get_job(self._workspace, job_id).cancel_requested:
                    _ends_within(child, GRACE_SECONDS)
                    break
        finally:
            stop_child(child)


def start_due_jobs(workspace: Workspace) -> None:
    for name, kind in job_kinds().items():
        with _surviving(f"Asking whether {name} is due"):
            due = kind.due
            if due and _may_start(workspace, name) and (params := due(workspace)) is not None:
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
    Worker(open_home(Path(become_child()[0]))).run()
