import shutil
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from corpus.accounts.people import find_person
from corpus.pairs.final_labels import labelled_pairs
from corpus.workspace import DATABASE_FILE
from corpus.workspace.backups import (
    BackupSettings,
    back_up,
    backup_is_due,
    list_backups,
    rotate_backups,
)
from corpus.workspace.opening import open_home
from db import schema, transfer
from tests.conftest import ROOT
from tests.support.builders import add_pairs, numbered_rows
from tests.support.contents import contents
from tests.support.labelling import add_people, give_labels, round_on, send, take
from tests.support.serving import client_for
from tests.support.tables import read_tsv
from tests.support.writing import take_tasks, write

FORMATS = sorted((ROOT / "tests" / "released").glob("*/"))


@pytest.fixture
def labelled(workspace):
    ids = add_pairs(workspace, numbered_rows(60))
    round_on(workspace, ids)
    team = add_people(workspace, "An", "Bình")
    for person in team:
        give_labels(workspace, person, {pair: pair % 2 for pair in ids[:10]})
    return team


@contextmanager
def interrupting_the_copy(monkeypatch, interruption):
    """Have `interruption` run again and again while a snapshot is being read."""
    connect, copy = sqlite3.connect, transfer.copy_database

    def interruptible(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_progress_handler(interruption, 100)
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(transfer, "sqlite3", SimpleNamespace(connect=interruptible))
        patch.setattr(transfer, "copy_database", lambda *both: copy(*both, interruption))
        yield


@pytest.mark.both_databases
def test_a_backup_made_while_people_label_restores_whole(
    sanh, workspace, labelled, tmp_path, monkeypatch
):
    statements = []

    def label_meanwhile(*traced):
        """Give a label, and wait for its commit, in the middle of the copy."""
        statements.append(traced)
        if len(statements) % 10 == 0 and (tickets := take(workspace, labelled[0])):
            send(workspace, labelled[0], tickets[0], 1)

    before = len(contents(workspace)["label_events"])
    with interrupting_the_copy(monkeypatch, label_meanwhile):
        during = back_up(workspace, target=tmp_path / "during.zip")
    assert len(contents(workspace)["label_events"]) > before + 1
    sanh("backup", tmp_path / "after.zip")
    expected = contents(workspace)

    monkeypatch.delenv("SANH_DB", raising=False)
    elsewhere = ["--home", tmp_path / "elsewhere"]
    sanh("restore", during, *elsewhere)
    assert sanh("check", "--json", *elsewhere).json["ok"]
    with closing(open_home(tmp_path / "elsewhere")) as restored:
        assert before <= len(contents(restored)["label_events"]) < len(expected["label_events"])
    assert Path(
        sanh("restore", tmp_path / "after.zip", "--json", *elsewhere).json["previous"]
    ).exists()
    with closing(open_home(tmp_path / "elsewhere")) as restored:
        assert contents(restored) == expected


def test_a_damaged_backup_or_a_running_server_stops_a_restore(sanh, workspace, labelled, tmp_path):
    whole, before = back_up(workspace), contents(workspace)
    with zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        cut.writestr(DATABASE_FILE, zipfile.ZipFile(whole).read(DATABASE_FILE)[:50_000])
    assert "not a whole backup" in sanh("restore", tmp_path / "cut.zip", fails=True).stderr
    with workspace.serving():
        assert "already running" in sanh("restore", whole, fails=True).stderr
    assert contents(workspace) == before


def test_automatic_backups_rotate_and_manual_ones_stay(workspace, labelled):
    BackupSettings(keep=2).save(workspace)
    assert backup_is_due(workspace)
    made = [
        back_up(workspace, occasion=why)
        for why in ("manual", "automatic", "automatic", "automatic")
    ]
    rotate_backups(workspace)
    assert {one.path for one in list_backups(workspace.home)} == {made[0], *made[2:]}
    assert not backup_is_due(workspace)


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        ("UPDATE votes SET label = 1 - label WHERE pair_id = 1", "label_history"),
        ("UPDATE sentences SET text = 'khác' WHERE id = 1", "sentence_keys"),
        ("UPDATE groups SET root_id = 1", "group_splits"),
        ("DELETE FROM sentences WHERE id = 1", "storage"),
    ],
)
def test_check_finds_a_broken_rule(sanh, home, labelled, damage, rule):
    with closing(sqlite3.connect(home / DATABASE_FILE, isolation_level=None)) as raw:
        raw.execute(damage)
    assert [
        one["rule"] for one in sanh("check", "--json", fails=True).json["rules"] if one["examples"]
    ] == [rule]


def test_a_workspace_from_a_newer_version_is_refused(sanh, workspace):
    with workspace.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "newer Sánh" in sanh("status", fails=True).stderr


def test_one_command_moves_a_workspace_to_postgresql(
    sanh, workspace, labelled, postgres_address, monkeypatch
):
    before = contents(workspace)
    workspace.close()
    sanh("move", postgres_address)
    assert "SANH_DB" in sanh("status", fails=True).stderr
    monkeypatch.setenv("SANH_DB", postgres_address)
    with closing(open_home(workspace.home)) as moved:
        assert contents(moved) == before
        for person in labelled:
            give_labels(moved, person, {11: 1})
        add_pairs(moved, [("Một câu mới.", "Một câu khác.", 0)])
        assert len(labelled_pairs(moved)) == 12


def test_the_newest_format_has_a_fixture():
    assert FORMATS[-1].name == schema.known_revisions()[-1]


@pytest.mark.parametrize("fixture", FORMATS, ids=lambda folder: folder.name)
def test_a_workspace_of_every_format_opens_whole(sanh, home, tmp_path, fixture):
    shutil.unpack_archive(fixture / "workspace.zip", home)
    assert sanh("check", "--json").json["ok"]
    for table in ("pairs", "labels", "candidates"):
        sanh("export", table, tmp_path / "now.tsv")
        then = read_tsv(fixture / f"{table}.tsv")
        assert read_tsv(tmp_path / "now.tsv")[then.columns].equals(then)
    scores = sanh("score", fixture / "candidates.tsv", "--model", "svm", "--json").json["scores"]
    assert scores == pytest.approx(list(then.score), abs=0.01)


@pytest.mark.parametrize("fixture", FORMATS[1:], ids=lambda folder: folder.name)
def test_the_token_release_and_open_rounds_of_every_format_go_on_working(home, fixture):
    shutil.unpack_archive(fixture / "workspace.zip", home)
    with closing(open_home(home)) as workspace:
        client = client_for(workspace)
        client.headers["Authorization"] = f"Bearer {(home / 'token.txt').read_text()}"
        assert [one["name"] for one in client.get("/api/v1/releases").json()] == ["v1"]
        labeller, writer = (find_person(workspace, name) for name in "BC")
        assert send(workspace, labeller, take(workspace, labeller)[0], "same").status == "saved"
        [task] = take_tasks(workspace, writer)
        assert write(workspace, writer, task, f"Không {task.sentence2}").status == "saved"


@pytest.mark.parametrize("command", ["backup", "export articles", "export pairs --format tsv"])
def test_nothing_is_written_over_the_database(sanh, workspace, labelled, command):
    assert (
        "another name" in sanh(*command.split(), workspace.home / DATABASE_FILE, fails=True).stderr
    )
    assert sanh("status", "--json").json["labelled"] == 10


def test_a_backup_replaces_only_a_backup(sanh, workspace, tmp_path):
    (tmp_path / "notes.zip").write_text("notes")
    assert "no backup" in sanh("backup", tmp_path / "notes.zip", fails=True).stderr
    assert sanh("backup", tmp_path / "a.zip").stdout == sanh("backup", tmp_path / "a.zip").stdout
