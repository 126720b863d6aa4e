"""Kills at random points, a full disk, and long work beside labelling."""

import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from sqlalchemy import func, inspect, select

from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.accounts import tokens
from corpus.reports.status import corpus_status
from corpus.upkeep.checks import check_workspace
from corpus.workspace.jobs import get_job
from corpus.workspace.opening import open_home
from db import schema
from db.tables.labelling import label_events
from db.tables.pairs import sentences
from tests.support.builders import add_pairs, numbered_rows
from tests.support.contents import TRACES, contents
from tests.support.labelling import add_people, round_on, send, take
from tests.support.processes import run_sanh, start_sanh
from tests.support.serving import ForkedServer, Server
from tests.support.tables import write_tsv
from tests.support.waiting import wait_until

needs_rlimit = pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux")
SLOW_MIGRATION = """
import time
from alembic import op
revision, down_revision = "9000", {last!r}
def upgrade():
    op.execute("CREATE TABLE added (id INTEGER)")
    print("migrating", flush=True)
    for n in range(50):
        op.execute("UPDATE pairs SET wor = 1 - wor")
        time.sleep(0.01)
"""


def is_sound(workspace):
    return not any(found.examples for found in check_workspace(workspace))


def rows_of(workspace, table):
    """Those of an unfinished batch too."""
    with workspace.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def stored_operations(workspace):
    with workspace.read() as connection:
        return set(connection.scalars(select(label_events.c.operation_id)))


@pytest.fixture
def team(workspace):
    round_on(workspace, add_pairs(workspace, numbered_rows(3000)))
    return add_people(workspace, "An", "Bình", "Chi")


@pytest.fixture(scope="module")
def big_file(tmp_path_factory):
    rows = ((f"Câu thứ {n} của tệp lớn.", f"Một câu khác, số {n}.", n % 2) for n in range(20_000))
    return write_tsv(tmp_path_factory.mktemp("big") / "big.tsv", rows)


def client_of(server, person):
    token = tokens.create_api_token(server.workspace, person.id, name="tests")
    return httpx.Client(
        base_url=f"{server.url}/api/v1",
        headers={"Authorization": f"Bearer {token}"},
        trust_env=False,
        timeout=60,
    )


def label_until_refused(client, most=3000):
    acknowledged = set()
    with suppress(httpx.HTTPError):
        for _ in range(most):
            [task] = client.post("/queue", json={"count": 1}).raise_for_status().json()["pairs"]
            answer = {"op_id": task["ticket"], "ticket": task["ticket"], "answer": "yes"}
            client.post("/labels", json={"answers": [answer]}).raise_for_status()
            acknowledged.add(task["ticket"])
    return acknowledged


@pytest.mark.both_databases
def test_no_acknowledged_label_is_lost_when_the_server_is_killed(workspace, team):
    rng, acknowledged = random.Random(0), set()
    for _ in range(3):
        with ThreadPoolExecutor() as pool:
            with ForkedServer(workspace) as server:
                before = rows_of(workspace, label_events)
                working = [pool.submit(label_until_refused, client_of(server, one)) for one in team]
                wait_until(lambda before=before: rows_of(workspace, label_events) > before + 10)
                time.sleep(rng.uniform(0, 0.5))
            acknowledged.update(*(job.result() for job in working))
    assert len(acknowledged) > 20
    assert acknowledged <= stored_operations(workspace)
    assert is_sound(workspace)


@pytest.mark.both_databases
def test_a_killed_import_stores_nothing_and_can_be_run_again(sanh, workspace, big_file):
    for rows in random.Random(0).sample(range(1000, 30_000), 2):
        with start_sanh(workspace.home, "import", "pairs", big_file):
            wait_until(lambda rows=rows: rows < rows_of(workspace, sentences))
        assert contents(workspace, without=TRACES) == {}
    assert sanh("import", "pairs", big_file, "--json").json["stored"] == 20_000
    assert corpus_status(workspace).labelled == 20_000
    assert is_sound(workspace)


def test_a_job_resumes_after_its_worker_is_killed_while_labelling_goes_on(
    workspace, team, big_file
):
    with Server(workspace) as server:
        before = rows_of(workspace, sentences)
        job = start_job(Call.on(workspace), "import_pairs", {"path": big_file})
        wait_until(lambda: rows_of(workspace, sentences) > before)
        for process in server.process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        while not get_job(workspace, job.id).finished:
            for ticket in take(workspace, team[0]):  # a slow machine may outlast the pairs
                assert send(workspace, team[0], ticket, 1).status == "saved"
            time.sleep(0.05)
    ended = get_job(workspace, job.id)
    assert (ended.state, ended.attempts, ended.result["stored"]) == ("done", 2, 20_000)
    assert stored_operations(workspace)
    assert is_sound(workspace)


def test_a_migration_backs_up_first_waits_for_the_server_and_survives_a_kill(
    workspace, team, tmp_path
):
    """A copy of the `db` package with one more migration stands for the next release."""
    newer = shutil.copytree(Path(schema.__file__).parent, tmp_path / "newer" / "db")
    (newer / "migrations" / "versions" / "9000_next.py").write_text(
        SLOW_MIGRATION.format(last=schema.known_revisions()[-1])
    )
    upgrade = [sys.executable, "-m", "annotator", "--home", workspace.home, "status"]
    before = contents(workspace)

    with workspace.serving():
        assert b"older S" in subprocess.run(upgrade, cwd=newer.parent, capture_output=True).stderr
    for pause in (0, random.Random(0).uniform(0, 0.3)):
        with subprocess.Popen(upgrade, cwd=newer.parent, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline().strip() == b"migrating"
            time.sleep(pause)
            process.kill()
        with closing(open_home(workspace.home)) as reopened, reopened.read() as connection:
            assert "added" not in inspect(connection).get_table_names()
            assert contents(reopened) == before
    assert b"3,000" in subprocess.check_output(upgrade, cwd=newer.parent)
    assert list((workspace.home / "backups").glob("*upgrade*"))


@needs_rlimit
def test_on_a_full_disk_labels_are_refused_not_lost_and_work_goes_on_afterwards(workspace, team):
    with ForkedServer(workspace) as server:
        client, process = client_of(server, team[0]), server.process
        acknowledged = label_until_refused(client, 5)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (1, usual[1]))
        acknowledged |= label_until_refused(client, 5)
        refusal = client.post("/queue")
        assert (refusal.status_code, "disk" in refusal.text or "đĩa" in refusal.text) == (503, True)
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        acknowledged |= label_until_refused(client, 5)
    assert len(acknowledged) == 10
    assert acknowledged == stored_operations(workspace)
    assert is_sound(workspace)


@needs_rlimit
def test_on_a_full_disk_an_import_and_a_backup_leave_nothing_behind(workspace, team, big_file):
    import resource

    def room_for(size):
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}

    before = contents(workspace, without=TRACES)
    for command, size in ((["import", "pairs", big_file], 6_000_000), (["backup"], 100_000)):
        outcome = run_sanh(workspace.home, *command, **room_for(size))
        assert (outcome.returncode, "disk" in outcome.stderr, "Traceback" in outcome.stderr) == (
            1,
            True,
            False,
        )
    assert contents(workspace, without=TRACES) == before
    assert list(workspace.home.glob("backups/*")) == []
