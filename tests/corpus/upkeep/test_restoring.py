import os
import random
import shlex
import shutil
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy import insert

from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.pairs.scores import activate_model, active_model_id
from corpus.upkeep import restoring
from corpus.workspace import DATABASE_FILE
from corpus.workspace.backup_contents import NOTE_FILE, own_files
from corpus.workspace.backups import BackupSettings, back_up, holdings, list_backups
from corpus.workspace.batches import no_other_batch
from corpus.workspace.jobs import list_jobs
from corpus.workspace.opening import open_home
from corpus.workspace.staging import clear_leftovers, staging_folder
from db.tables.models import models
from tests.conftest import ROOT
from tests.model.corpora import varied_rows
from tests.support.builders import add_pairs, numbered_rows
from tests.support.contents import contents
from tests.support.jobs import run_waiting_jobs
from tests.support.tables import read_tsv, write_tsv
from tests.support.waiting import wait_until


def put(workspace, name, text):
    (workspace.home / name).parent.mkdir(parents=True, exist_ok=True)
    (workspace.home / name).write_text(text, encoding="utf-8")


def add_model(workspace, version, weights):
    blank = {"data_hash": "x", "settings": {}, "seed": 0, "metrics": {}}
    row = insert(models).values(name="svm", version=version, created_at=time.time(), **blank)
    with workspace.write() as connection:
        model_id = connection.scalar(row.returning(models.c.id))
    put(workspace, f"models/svm-{version}/weights", weights)
    activate_model(workspace, model_id)


def everything(home):
    with closing(open_home(home)) as workspace:
        return contents(workspace), {n: (home / n).read_bytes() for n in own_files(home)}


def active(home):
    with closing(open_home(home)) as workspace, workspace.read() as connection:
        return active_model_id(connection)


def without_its_note(backup):
    """Make it a backup of version 0.1."""
    with zipfile.ZipFile(backup) as old:
        members = [(one, old.read(one)) for one in old.infolist() if one.filename != NOTE_FILE]
    with zipfile.ZipFile(backup, "w") as new:
        for member in members:
            new.writestr(*member)


@pytest.fixture
def used(workspace):
    add_pairs(workspace, numbered_rows(6, labelled=True))
    add_model(workspace, 1, "first")
    put(workspace, "releases/v1/manifest.json", "first")
    return workspace


@pytest.mark.parametrize(
    ("database_kind", "occasion"), [("sqlite", "automatic"), ("postgresql", "manual")]
)
def test_a_restore_is_exact_and_can_be_undone(sanh, used, home, occasion):
    backup, early = back_up(used, occasion=occasion), everything(home)
    add_pairs(used, [("Một câu mới.", "Một câu khác.", 0)])
    add_model(used, 2, "second")
    put(used, "releases/v2/manifest.json", "second")
    BackupSettings(keep=3).save(used)
    late = everything(home)

    done = sanh("restore", backup, "--json").json
    assert (everything(home), done["lacking"]) == (early, [])
    with closing(open_home(home)) as again:  # the same names, for other things
        add_model(again, 2, "another second")
        put(again, "releases/v2/manifest.json", "another second")
        partial, other = back_up(again, occasion="automatic"), everything(home)

    sanh("restore", done["previous"])
    assert everything(home) == late
    undo = sanh("restore", partial).stdout.rpartition("To go back to it: ")[2]
    assert everything(home) == other
    sanh(*shlex.split(undo, posix=os.name != "nt")[1:])
    assert everything(home) == late
    assert not list(home.glob(".*"))


@pytest.mark.parametrize("has_note", [True, False])
def test_an_automatic_backup_alone_says_what_it_lacks_and_falls_back(
    sanh, used, tmp_path, has_note
):
    backup = back_up(used, occasion="automatic", target=tmp_path / "sanh-1-automatic.zip")
    if not has_note:
        without_its_note(backup)
    done = sanh("restore", backup, "--json", "--home", tmp_path / "empty")
    assert done.json["lacking"] == ["models/svm-1", "releases/v1"][: 1 + has_note]
    assert "models/svm-1" in done.stderr
    assert active(tmp_path / "empty") is None
    assert sanh("status", "--json", "--home", tmp_path / "empty").json["labelled"] == 6


@pytest.mark.slow
def test_a_model_that_a_restore_lacks_is_never_put_to_use(sanh, workspace, tmp_path):
    add_pairs(workspace, varied_rows(40))
    add_pairs(workspace, numbered_rows(4))
    for command in ("score --model overlap", "train --model evidence", "score --model evidence"):
        sanh(*command.split())
    elsewhere = ("--json", "--home", tmp_path / "empty")
    sanh("restore", back_up(workspace, occasion="automatic"), *elsewhere)
    assert "train the model" in sanh("score", "--model", "evidence", *elsewhere, fails=True).stderr
    assert active(tmp_path / "empty") is None
    file = write_tsv(tmp_path / "a.tsv", numbered_rows(2))
    assert sanh("score", file, *elsewhere).json["model"] == "overlap"
    assert sanh("score", *elsewhere).json["scored"] == 4


def test_an_old_backup_keeps_only_the_models_that_are_still_its_own(sanh, used, home):
    first = back_up(used)
    add_model(used, 2, "second")
    old = back_up(used, occasion="automatic")
    without_its_note(old)
    assert sanh("restore", old, "--json").json["lacking"] == []
    sanh("restore", first)
    add_model(used, 2, "another second")
    assert sanh("restore", old, "--json").json["lacking"] == ["models/svm-2"]
    assert (active(home), sorted(everything(home)[1])) == (
        1,
        ["models/svm-1/weights", "releases/v1/manifest.json"],
    )


def test_the_job_that_made_a_backup_does_not_run_again(sanh, used):
    start_job(Call.on(used), "backup")
    start_job(Call.on(used), "check")
    run_waiting_jobs(used)
    [backup] = list_backups(used.home)
    held = holdings(backup)
    assert (held.pairs, held.models, held.releases) == (6, ["svm-1"], ["v1"])
    sanh("restore", backup.path)
    assert {job.kind: job.state for job in list_jobs(used)} == {
        "backup": "done",
        "check": "waiting",
    }


def test_a_restore_waits_for_an_import(used, home):
    backup, stages = back_up(used), []
    with ThreadPoolExecutor() as pool:
        with no_other_batch(used):
            running = pool.submit(
                restoring.restore, home, backup, progress=lambda *told: stages.append(told[0])
            )
            wait_until(lambda: len(stages) > 1)
            assert set(stages) == {"Waiting for another import or mining run"}
        assert running.result().previous


def test_a_restore_that_fails_at_the_last_step_changes_nothing(sanh, used, home, monkeypatch):
    def fill_the_disk(*arguments):
        raise OSError(28, "No space left on device")

    backup = back_up(used)
    put(used, "releases/v2/manifest.json", "second")
    before = everything(home)
    monkeypatch.setattr(restoring, "load_snapshot", fill_the_disk)
    assert "No space" in sanh("restore", backup, fails=True).stderr
    assert everything(home) == before


def test_a_backup_damaged_anywhere_is_refused(sanh, used, home, tmp_path):
    whole, before, rng = back_up(used).read_bytes(), everything(home), random.Random(0)
    directory = whole.index(b"PK\x01\x02")
    # The zip version, flags, method, checksum and offset of the database, then its data.
    places = [directory + at for at in (6, 8, 10, 16, 45)] + rng.sample(range(40, 2000), 3)
    for place in places:
        damaged = whole[:place] + bytes([whole[place] ^ 0x81]) + whole[place + 1 :]
        (tmp_path / "damaged.zip").write_bytes(damaged)
        with suppress(Exception), zipfile.ZipFile(tmp_path / "damaged.zip") as archive:
            if place < directory and archive.testzip() is None:
                continue  # within a run of zeros, another distance copies the same bytes
        assert "not a whole backup" in sanh("restore", tmp_path / "damaged.zip", fails=True).stderr
    assert everything(home) == before


@pytest.mark.parametrize("left", [b"", b"not a database" * 999], ids=["emptied", "overwritten"])
def test_a_ruined_database_is_named_and_can_be_restored(sanh, used, home, left):
    backup, before = back_up(used, occasion="automatic"), everything(home)
    used.close()
    (home / DATABASE_FILE).write_bytes(left)
    assert "sanh restore" in sanh("user", "invite", "An", fails=True).stderr
    previous = sanh("restore", backup, "--json").json["previous"]
    assert (home / previous / DATABASE_FILE).read_bytes() == left
    assert everything(home) == before


def test_a_read_only_workspace_can_be_backed_up_and_exported(sanh, home, tmp_path, monkeypatch):
    shutil.unpack_archive(ROOT / "tests/released/0001/workspace.zip", home)
    before, access = {p: p.stat().st_mtime_ns for p in [home, *home.rglob("*")]}, os.access
    # Permissions do not bind root, as whom tests may run.
    monkeypatch.setattr(
        os, "access", lambda path, *how, **more: path != home and access(path, *how, **more)
    )
    sanh("backup", tmp_path / "out.zip")
    sanh("export", "pairs", tmp_path / "out.tsv")
    assert "read-only" in sanh("user", "invite", "An", fails=True).stderr
    assert {p: p.stat().st_mtime_ns for p in [home, *home.rglob("*")]} == before
    labelled = len(read_tsv(ROOT / "tests/released/0001/pairs.tsv"))
    assert len(read_tsv(tmp_path / "out.tsv")) == labelled
    assert (
        sanh("restore", tmp_path / "out.zip", "--json", "--home", tmp_path / "b").json["lacking"]
        == []
    )


def test_what_killed_work_left_is_cleared_and_running_work_is_not(home):
    killed = (
        "import os, sys, pathlib; from corpus.workspace.staging import staging_folder\n"
        "with staging_folder(pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    with staging_folder(home / "releases") as running:
        subprocess.run([sys.executable, "-c", killed, home / "releases"], check=True)
        (home / ".sanh-killed-before-its-lock").mkdir()
        (home / ".mine").mkdir()
        hidden = list(home.glob("**/.*"))
        assert len(hidden) == 4
        for folder in hidden:
            os.utime(folder, (0, 0))
        clear_leftovers(home)
        assert set(home.glob("**/.*")) == {running.parent, home / ".mine"}
