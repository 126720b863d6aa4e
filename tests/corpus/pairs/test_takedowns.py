"""A takedown is for good, and names what still holds the article."""

import shutil
from contextlib import closing

import pytest
from sqlalchemy import select

from corpus.workspace.opening import open_home
from db.tables.news import articles
from db.tables.pairs import sentences
from tests.crawler.conftest import DEMO
from tests.support.tables import write_jsonl, write_tsv
from vietnamese.sentences import split_sentences

URL = DEMO[0]["url"]
SENTENCE = split_sentences(DEMO[0]["text"].partition("\n")[0])[0]


@pytest.fixture
def is_stored(sanh, home):
    """Say whether the database has the sentence, once it has passed its check."""

    def run():
        sanh("check")
        with closing(open_home(home)) as workspace, workspace.read() as connection:
            texts = [connection.scalars(select(t.c.text)).all() for t in (sentences, articles)]
        return any(SENTENCE[:-1] in text for some in texts for text in some)

    return run


@pytest.mark.both_databases
def test_no_import_brings_it_back(workspace, mine, sanh, is_stored, tmp_path):
    candidates = mine(DEMO[:3])
    assert is_stored()
    withheld = sanh("takedown", URL, "--json").json["withheld"]
    for more in (["--dry-run"], []):
        done = sanh("import", "pairs", tmp_path / "candidates.tsv", "--json", *more).json
        assert done["dropped"] == {
            "taken_down": withheld,
            "already_stored": len(candidates) - withheld,
        }
    sanh("import", "pairs", write_tsv(tmp_path / "a.tsv", [(SENTENCE[:-1], "Một câu khác.", 1)]))
    again = [DEMO[0] | {"url": url} for url in (URL, None, "https://khac.example/1.html")]
    done = sanh("import", "articles", write_jsonl(tmp_path / "again.jsonl", again), "--json").json
    assert (done["dropped"], is_stored()) == ({"taken_down": 3}, False)


@pytest.mark.parametrize("kind", ["pairs", "articles"])
@pytest.mark.parametrize("undone_first", [False, True])
def test_it_goes_with_the_import_that_shared_it(
    mine, sanh, is_stored, tmp_path, kind, undone_first
):
    mine(DEMO[:3])
    record = (
        {"sentence1": SENTENCE, "sentence2": "Một câu khác."}
        if kind == "pairs"
        else {"text": SENTENCE}
    )
    sanh("import", kind, write_jsonl(tmp_path / "shared.jsonl", [record]))
    steps = [
        ("takedown", URL),
        ("import", "undo", sanh("import", "list", "--json").json["imports"][0]["id"]),
    ]
    for step in steps[:: -1 if undone_first else 1]:
        assert is_stored()
        sanh(*step)
    assert not is_stored()


@pytest.mark.parametrize("backed_up", ["before it came", "while it was there"])
@pytest.mark.parametrize("lost", ["nothing", "database", "folder"])
def test_no_restore_brings_it_back(
    mine, sanh, home, is_stored, tmp_path, monkeypatch, lost, backed_up
):
    monkeypatch.setenv("SANH_DATA", str(tmp_path / "data"))
    mine(DEMO[1:3] if backed_up == "before it came" else DEMO[:3])
    sanh("backup")
    [backup] = (tmp_path / "data" if lost == "folder" else home).glob("*/*.zip")
    mine(DEMO[:3])
    shutil.copy(tmp_path / "candidates.tsv", tmp_path / "exported.tsv")
    sanh("takedown", URL)
    if lost == "database":
        (home / "sanh.db").write_bytes(b"damaged" * 999)
    elif lost == "folder":
        shutil.rmtree(home)
    sanh("restore", backup)
    assert not is_stored()
    mine(DEMO[:3])
    sanh("import", "pairs", tmp_path / "exported.tsv")
    assert not is_stored()


def test_it_names_the_copies_releases_and_backups_that_hold_it(workspace, mine, sanh, tmp_path):
    sanh(
        "import", "pairs", write_tsv(tmp_path / "a.tsv", [("Một.", "Hai.", 1), ("Ba.", "Bốn.", 0)])
    )
    sanh("release", "before")
    sanh("backup")
    mine([*DEMO[:3], DEMO[0] | {"url": "https://chep.example/1.html"}])
    sanh("import", "pairs", write_tsv(tmp_path / "a.tsv", [(SENTENCE, "Năm.", 1)]))
    sanh("release", "with-text")
    sanh("release", "without", "--no-text")
    backup = sanh("backup", "--json").json["backup"]
    done = sanh("takedown", URL, "--json").json
    assert (done["copies"], done["releases"]) == (["https://chep.example/1.html"], ["with-text"])
    assert (done["backups"][0], len(done["backups"])) == (backup, 2)
    assert "still hold its text: with-text" in sanh("takedown", URL).stdout
