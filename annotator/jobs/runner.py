"""Runs one job, in a process of its own: its memory goes with it, and a crash stays its own."""

import logging
import sys
import time
from importlib import import_module
from pathlib import Path

import psutil
from pydantic_core import to_jsonable_python

from annotator.jobs.children import LOG_FILE, become_child
from annotator.operations.base import Call
from annotator.operations.jobs import job_operation, start_job
from corpus.accounts.people import get_person
from corpus.compute.isolation import mark_progress
from corpus.errors import Cancelled, UserError
from corpus.language import _, current_language, speaking
from corpus.records import Progress
from corpus.retranslation import retranslated
from corpus.workspace import Workspace
from corpus.workspace.jobs import Job, end_job, get_job, report_progress
from corpus.workspace.opening import open_home

SECONDS_BETWEEN_REPORTS = 0.5


def run_job(workspace: Workspace, job: Job) -> None:
    """Do a job that has been claimed, and record how it ended."""
    with speaking(job.language):
        try:
            operation = job_operation(job.kind)
            starter = get_person(workspace, job.person_id) if job.person_id else None
            call = Call.on(workspace, starter, progress=_reporter(workspace, job), job=job)
            # Its starter was admitted when it was queued.
            result = to_jsonable_python(operation.perform(call, operation.checked(job.params)))
            if following := operation.job and operation.job.then:
                start_job(Call.on(workspace), following)
            end_job(workspace, job.id, "done", result=result)
        except Cancelled:
            end_job(workspace, job.id, "cancelled")
        except UserError as error:
            end_job(workspace, job.id, "failed", error=str(error))
        except Exception as error:
            logging.exception("Job %s (%s) failed", job.id, job.kind)
            message = _(
                "The job failed: {cause}. The details are in {log} in the workspace folder.",
                cause=f"{type(error).__name__}: {error}"[:300],
                log=LOG_FILE,
            )
            end_job(workspace, job.id, "failed", error=message)


def _reporter(workspace: Workspace, job: Job) -> Progress:
    last_stage, last_time = "", 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() - last_time > SECONDS_BETWEEN_REPORTS:
            last_stage, last_time = stage, time.monotonic()
            # A release works in English for its card, but a job keeps its starter's language.
            spoken = current_language()
            with speaking(job.language):
                stage = retranslated(stage, spoken)
            mark_progress(stage)
            if not report_progress(workspace, job.id, stage, done, total):
                raise Cancelled

    return report


def main() -> None:
    home, job_id, module = become_child()
    # Annotators come first.
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        psutil.Process().nice(max(psutil.Process().nice(), 15))
    import_module(module)
    workspace = open_home(Path(home))
    run_job(workspace, get_job(workspace, int(job_id)))


if __name__ == "__main__":
    main()
