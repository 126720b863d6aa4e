from annotator.jobs.children import LOG_FILE, start_child
from annotator.operations.base import Call
from annotator.operations.jobs import cancel_job, start_job
from corpus.workspace.jobs import claim_job
from tests.support.waiting import wait_until

TALKER = "import sys\nfor n in range(200): print(sys.argv[3], n, flush=True)"


def test_children_share_the_log_without_holding_it(workspace, tmp_path, monkeypatch):
    (tmp_path / "talker.py").write_text(
        f"import os, stat\nassert not stat.S_ISREG(os.fstat(1).st_mode)\n{TALKER}"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    children = [start_child("talker", workspace, name) for name in "ab"]
    assert [child.wait() for child in children] == [0, 0]
    log = workspace.home / LOG_FILE
    wait_until(lambda: log.exists() and log.read_bytes().count(b"\n") == 400)
    assert [log.read_text().count(name) for name in "ab"] == [200, 200]


def test_a_running_job_serves_a_second_press_but_not_a_program_or_after_a_cancel(workspace):
    call = Call.on(workspace)
    first = claim_job(workspace, start_job(call, "check").id)
    assert start_job(call, "check", unless_running=True).id == first.id
    queued = start_job(call, "check")
    assert queued.id != first.id
    for job in (first, queued):
        cancel_job(call, {"job": job.id})
    assert start_job(call, "check", unless_running=True).id > queued.id
