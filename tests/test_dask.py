"""The heavy stages on a real scheduler with two worker processes."""

import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client

from annotator.jobs.children import stop_child
from corpus.compute.parallel import map_chunks
from crawler.mining.demo import DEMO_FILE
from tests.conftest import ROOT
from tests.support.builders import numbered_rows
from tests.support.news_site import article_page
from tests.support.postgres import free_port
from tests.support.tables import read_jsonl, read_tsv, write_tsv
from tests.support.tiny_models import build_tiny_encoder


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    commands = [
        ["scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0"],
        *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2,
    ]
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "SANH_CACHE": str(tmp_path_factory.mktemp("workers")),
    }
    with ExitStack() as stack:
        for command in commands:
            dask = [sys.executable, "-m", "dask", *command, "--host", "127.0.0.1", "--no-dashboard"]
            stack.callback(
                stop_child, subprocess.Popen(dask, env=environment, stderr=subprocess.DEVNULL)
            )
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address


def tasks_done(scheduler):
    with Client(scheduler, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_every_stage_gives_the_same_on_a_cluster(sanh, scheduler, tmp_path, monkeypatch):
    (tmp_path / "pages").mkdir()
    for number, article in enumerate(read_jsonl(DEMO_FILE)):
        (tmp_path / "pages" / f"{number:02}.html").write_text(
            article_page(article), encoding="utf-8"
        )
    data = write_tsv(tmp_path / "data.tsv", numbered_rows(20, labelled=True))
    (tmp_path / "tiny").mkdir()
    encoder = [
        "--model",
        "encoder",
        "--set",
        f"encoder={build_tiny_encoder(tmp_path / 'tiny')}",
        "--set",
        "epochs=2",
    ]
    stages = [
        ("import", "pages", tmp_path / "pages"),
        ("mine",),
        ("train", data, *encoder),
        ("train", data),
        ("score", "--model", "svm"),
    ]
    results = []
    for place, address in (("local", ""), ("cluster", scheduler)):
        monkeypatch.setenv("SANH_DASK", address)
        monkeypatch.setenv("SANH_CACHE", str(tmp_path / place / "cache"))
        home = ["--home", tmp_path / place]
        for stage in stages:
            before = tasks_done(scheduler)
            sanh(*stage, *home)
            assert (tasks_done(scheduler) > before) == bool(address), stage
        sanh("export", "candidates", tmp_path / "out.tsv", *home)
        results.append(
            (
                read_tsv(tmp_path / "out.tsv"),
                sanh("score", data, "--model", "encoder", "--json", *home).json,
            )
        )
    assert results[0][0].equals(results[1][0])
    assert results[0][1]["scores"] == pytest.approx(results[1][1]["scores"], abs=1e-3)


def square_or_die(task):
    """The first worker to get number 7 dies on it."""
    number, marker = task
    if number == 7 and not marker.exists():
        marker.touch()
        psutil.Process().kill()
    return number**2


def test_a_worker_killed_midway_changes_no_result(scheduler, tmp_path, monkeypatch):
    monkeypatch.setenv("SANH_DASK", scheduler)
    assert list(map_chunks(square_or_die, ((n, tmp_path / "died") for n in range(20)))) == [
        n**2 for n in range(20)
    ]
    with Client(scheduler, set_as_default=False) as client:
        assert len(client.nthreads()) == 1
