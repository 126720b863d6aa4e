"""Real commands and jobs, in which a rule is made to raise, to hang or to eat memory on one text."""

import json
import os

import pytest

from annotator.jobs.worker import running_worker
from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.workspace.jobs import list_jobs
from tests.support.processes import run_sanh
from tests.support.tables import write_jsonl
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

BAD = "Trẻ có vài triệu chứng nhẹ sau khi tiêm."
FAULTS = {
    "raises": "1 / 0",
    # It holds the interpreter's lock, so no thread of that process can step in.
    "hangs": "re.match(r'(a+)+$', 'a' * 60 + 'b')",
    "grows": "[(time.sleep(0.02), b'x' * 2**23) for _ in range(400)]",
}


@pytest.fixture
def planted(tmp_path, monkeypatch):
    """Plant a fault in a function, in every process that starts from now on."""

    def plant(fault, module="vietnamese.sentences", name="split_sentences"):
        (tmp_path / "sitecustomize.py").write_text(
            f"import re, time, {module} as module\n"
            f"real = module.{name}\n"
            f"module.{name} = lambda *a, **k: {FAULTS[fault]} if 'triệu chứng' in str(a) "
            f"or {name != 'split_sentences'} else real(*a, **k)\n",
            encoding="utf-8",
        )
        paths = [str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])]
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))
        monkeypatch.setenv("SANH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("SANH_JOB_GIGABYTES", "0.6")
        monkeypatch.setenv("SANH_JOB_MINUTES", "0.15" if fault == "hangs" else "5")
        texts = ["Cây cầu mới đã thông xe sáng nay.", BAD, "Giá xăng giảm từ chiều qua."]
        return write_jsonl(tmp_path / "news.jsonl", [{"text": text} for text in texts])

    return plant


@pytest.mark.parametrize("fault", FAULTS)
def test_a_command_gets_past_a_bad_text(home, planted, fault):
    file = planted(fault)
    if fault != "raises":
        ended = run_sanh(home, "import", "articles", file, timeout=120)
        assert ended.returncode != 0
        assert f"got stuck on “{BAD}”" in ended.stderr
    done = json.loads(run_sanh(home, "import", "articles", file, "--json", timeout=120).stdout)
    assert (done["stored"], done["dropped"]) == (2, {"unreadable": 1})


def test_a_job_says_what_it_was_stuck_on_and_starts_again_by_itself(workspace, planted):
    start_job(Call.on(workspace), "import_articles", {"paths": [planted("grows")]})
    with running_worker(workspace):
        wait_until(lambda: list_jobs(workspace, kinds=["import_articles"], states=["done"]))
    second, first = list_jobs(workspace, kinds=["import_articles"])
    assert first.state == "failed" and BAD in first.error
    assert (second.result["stored"], second.result["dropped"]) == (2, {"unreadable": 1})


@pytest.mark.parametrize(("fault", "said"), [("grows", "0.6 GB"), ("hangs", "no progress")])
def test_a_runaway_that_no_text_explains_is_ended_with_its_stage(home, planted, fault, said):
    file = planted(fault, "crawler.mining.linkage", "group_articles")
    assert run_sanh(home, "import", "articles", file, timeout=120).returncode == 0
    ended = run_sanh(home, "mine", timeout=120)
    assert ended.returncode != 0
    assert said in ended.stderr and "“Grouping articles by topic”" in ended.stderr
