"""Backups that outlast the workspace's folder, and a disk without a free byte."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from annotator.operations.base import Call
from annotator.operations.keeping import backup
from annotator.operations.settings import safety
from corpus.workspace.backups import BackupSettings
from corpus.workspace.opening import open_home
from corpus.workspace.spares import spare_folder
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people
from tests.support.serving import client_for
from tests.support.tables import read_tsv, write_tsv


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SANH_DATA", str(tmp_path / "data"))


def automatic(workspace):
    return backup(Call.on(workspace), {"automatic": True})


@pytest.mark.parametrize("named", [False, True])
def test_a_deleted_workspace_is_offered_back_and_its_successor_overwrites_nothing(
    workspace, home, sanh, tmp_path, named
):
    (disk := tmp_path / "other disk").mkdir()
    BackupSettings(copy_to=str(disk) if named else "").save(workspace)
    for row in numbered_rows(3, labelled=True):
        add_pairs(workspace, [row])
        automatic(workspace)
    [spare] = (disk if named else tmp_path / "data").glob("*/*.zip")
    workspace.close()
    shutil.rmtree(home)

    assert f'restore "{spare}"' in sanh("check", fails=True).stderr
    one_pair = write_tsv(tmp_path / "a.tsv", [("Một.", "Hai.")])
    assert str(spare) in sanh("import", "pairs", one_pair).stderr
    successor = open_home(home)
    assert str(spare) in safety(Call.on(successor)).problems[0]
    automatic(successor)
    successor.close()
    shutil.rmtree(home)

    sanh("restore", spare)
    assert sanh("status", "--json").json["labelled"] == 3
    assert spare_folder(home) == spare.parent


def test_a_folder_for_copies_that_is_missing_is_reported(workspace, tmp_path):
    BackupSettings(copy_to=str(tmp_path / "unplugged")).save(workspace)
    done = automatic(workspace)
    assert (Path(done["path"]).exists(), "no copy" in done["warnings"][0]) == (True, True)


def test_no_backup_is_packed_into_a_later_one(workspace, home, sanh):
    (home / "mine").mkdir()
    (home / "mine" / "notes.txt").write_text("Ghi chú", encoding="utf-8")
    sanh("backup", home / "mine")
    with zipfile.ZipFile(sanh("backup", "--json").json["backup"]) as later:
        assert [name for name in later.namelist() if "/" in name] == ["mine/notes.txt"]


def test_health_says_when_the_disk_is_full(workspace, monkeypatch):
    client = client_for(workspace, add_people(workspace, "Lan")[0])
    assert client.get("/api/v1/health").json() == {"status": "ok"}
    usage = shutil.disk_usage(workspace.home)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    reply = client.get("/api/v1/health")
    assert (reply.status_code, reply.json()) == (503, {"status": "disk_full"})


# The temporary folder lies on the full disk too, as it does on a laptop.
ON_A_FULL_DISK = """
mount -t tmpfs -o size=4m tmpfs disk && cp -r home disk && mkdir disk/tmp || exit 77
cat /dev/zero > disk/filler
export TMPDIR=$PWD/disk/tmp SANH_HOME=disk/home
"$0" -m annotator backup saved.zip && "$0" -m annotator export pairs saved.tsv &&
! "$0" -m annotator import pairs saved.tsv && ! "$0" -m annotator serve --port 0 --no-browser
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("unshare"), reason="needs Linux's unshare")
def test_the_data_can_be_saved_from_a_disk_that_is_quite_full(workspace, sanh, tmp_path):
    add_pairs(workspace, numbered_rows(5, labelled=True))
    workspace.close()
    (tmp_path / "disk").mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_FULL_DISK, sys.executable]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    if done.returncode == 77 or done.stderr.startswith("unshare:"):
        pytest.skip("cannot mount a small disk here")
    assert (done.returncode, done.stderr.count("disk is full")) == (0, 2), done.stderr
    assert "restore" not in done.stderr
    assert len(read_tsv(tmp_path / "saved.tsv")) == 5
    sanh("restore", tmp_path / "saved.zip")
    assert sanh("status", "--json").json["labelled"] == 5
