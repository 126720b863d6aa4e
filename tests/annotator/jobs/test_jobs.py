import psutil
import pytest

from annotator.jobs.worker import running_worker, start_due_jobs
from annotator.operations import keeping
from annotator.operations.base import Call
from annotator.operations.jobs import retry_job, start_job
from corpus.errors import UserError
from corpus.language import _, speaking
from corpus.workspace.batches import no_other_batch
from corpus.workspace.jobs import (
    MAX_ATTEMPTS,
    cancel_job,
    claim_job,
    get_job,
    list_jobs,
    recover_job,
)
from tests.support.builders import add_pairs
from tests.support.contents import contents
from tests.support.jobs import run_waiting_jobs
from tests.support.waiting import wait_until


def processes(module):
    found = []
    for child in psutil.Process().children(recursive=True):
        try:
            if f"annotator.jobs.{module}" in child.cmdline():
                found.append(child)
        except psutil.Error:
            continue
    return found


@pytest.mark.both_databases
def test_the_same_job_does_not_wait_twice_and_is_claimed_once(workspace):
    job = start_job(Call.on(workspace), "check")
    assert start_job(Call.on(workspace), "check").id == job.id
    assert claim_job(workspace, job.id).state == "running"
    assert claim_job(workspace, job.id) is None


def test_bad_options_are_refused_before_anything_waits(workspace):
    with pytest.raises(UserError, match="automatic"):
        start_job(Call.on(workspace), "backup", {"automatic": "perhaps"})
    with pytest.raises(UserError, match="Choose from"):
        start_job(Call.on(workspace), "..worker")
    assert list_jobs(workspace) == []


def test_a_failure_is_told_in_the_starters_language_and_can_be_retried(workspace, monkeypatch):
    def fail(workspace, progress):
        raise UserError(_("There is no job {id}.", id=0))

    with monkeypatch.context() as patch:
        patch.setattr(keeping, "check_workspace", fail)
        with speaking("vi"):
            start_job(Call.on(workspace), "check")
        (failed,) = run_waiting_jobs(workspace)
    assert (failed.state, failed.error) == ("failed", "Không có tác vụ 0.")
    retry_job(Call.on(workspace), {"job": failed.id})
    assert [job.state for job in run_waiting_jobs(workspace)] == ["done"]


def test_a_stage_that_works_in_english_is_told_in_the_starters_language(workspace, monkeypatch):
    with speaking("vi"):
        job, expected = start_job(Call.on(workspace), "check"), _("Encoding sentences")
    shown = []

    def run(workspace, progress):
        with speaking("en"):
            progress(_("Encoding sentences"), 1, 2)
        shown.append(get_job(workspace, job.id).stage)
        return {}

    monkeypatch.setattr(keeping, "check_workspace", run)
    run_waiting_jobs(workspace)
    assert shown == [expected] != ["Encoding sentences"]


def test_a_running_job_stops_at_its_next_report_when_cancelled(workspace, monkeypatch):
    job = start_job(Call.on(workspace), "check")

    def run(workspace, progress):
        progress("first", 1, 2)
        cancel_job(workspace, job.id)
        progress("second", 2, 2)
        return {}

    monkeypatch.setattr(keeping, "check_workspace", run)
    assert [(ended.state, ended.result) for ended in run_waiting_jobs(workspace)] == [
        ("cancelled", None)
    ]


def test_a_job_that_keeps_dying_shows_as_failed(workspace):
    job = start_job(Call.on(workspace), "check")
    for _attempt in range(MAX_ATTEMPTS):
        assert claim_job(workspace, job.id)
        recover_job(workspace, job.id)
    assert "interrupted 3 times" in get_job(workspace, job.id).error


def test_a_due_job_starts_once(workspace):
    start_due_jobs(workspace)
    assert list_jobs(workspace) == []
    add_pairs(workspace, [("a", "b")])
    for _time in range(2):
        start_due_jobs(workspace)
        start_due_jobs(workspace)
        run_waiting_jobs(workspace)
    assert [job.state for job in list_jobs(workspace, kinds=["backup"])] == ["done"]


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["runner", "worker"])
def test_a_job_resumes_after_a_kill(workspace, victim):
    job = start_job(Call.on(workspace), "demo")
    with running_worker(workspace):
        # The job cannot end before the kill, since it has to wait for this lock.
        with no_other_batch(workspace):
            [runner] = wait_until(lambda: processes("runner"))
            wait_until(lambda: get_job(workspace, job.id).stage.startswith("Waiting"))
            processes(victim)[0].kill()
            wait_until(lambda: runner not in processes("runner"))
            wait_until(lambda: get_job(workspace, job.id).attempts == 2)
        wait_until(lambda: get_job(workspace, job.id).finished)
    ended = get_job(workspace, job.id)
    assert (ended.state, ended.attempts) == ("done", 2)
    assert contents(workspace)["pairs"]
    assert processes("worker") == []
