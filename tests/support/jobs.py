"""Running background jobs inside the test's own process."""

from annotator.jobs.runner import run_job
from corpus.workspace.jobs import claim_job, get_job, list_jobs


def run_waiting_jobs(workspace):
    """Run every waiting job, and those that they start. Returns them as they ended."""
    ended = []
    # A server's worker would take a job that runs here for a dead one, and run it again.
    with workspace.serving():
        while waiting := list_jobs(workspace, states=["waiting"]):
            run_job(workspace, claim_job(workspace, waiting[-1].id))
            ended.append(get_job(workspace, waiting[-1].id))
    return ended
