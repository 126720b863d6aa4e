"""A sentence is known by its words, whatever its punctuation and wherever its tones were typed."""

import hashlib
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import update

from corpus.pairs.final_labels import labelled_pairs
from corpus.pairs.sentences import Sentence, add_sentences, first_of_wording
from corpus.workspace.batches import batch
from db.tables.pairs import pairs
from tests.conftest import ROOT
from tests.support.tables import read_tsv, write_tsv
from vietnamese.spelling import sentence_key

TESTED = "Cầu Bến Lội thông xe sáng nay."


def released_key(tokens):
    return hashlib.blake2b(" ".join(tokens).encode(), digest_size=16).digest()


@pytest.fixture
def bring(sanh, workspace, tmp_path):
    def run(*rows):
        path = write_tsv(tmp_path / "a.tsv", rows, ("sentence1", "sentence2", "label", "split"))
        return sanh("import", "pairs", path, "--json").json

    return run


@pytest.mark.both_databases
def test_a_test_sentence_that_comes_later_without_its_stop_stays_in_test(sanh, workspace, bring):
    bring((TESTED, "Xe đã qua cầu.", 1, "test"))
    bring((TESTED[:-1], "Cầu còn đóng.", 0, ""))
    assert bring((f'"{TESTED}"', "Cầu đã mở.", 1, "train"))["withheld"] == 1
    assert [(pair.group, pair.split) for pair in labelled_pairs(workspace)] == [("1", "test")] * 2
    bring(("Cầu Bến Lội thông xe sáng nau.", "Trời mưa.", 0, "train"))
    assert "in another split" in sanh("correct", 4, 1, TESTED[:-1] + "!", fails=True).stderr
    sanh("check")
    with workspace.write() as connection:
        connection.execute(update(pairs).where(pairs.c.id == 2).values(group_id=2))
    assert "BROKEN  No sentence is in two groups" in sanh("check", fails=True).stdout


@pytest.mark.parametrize(
    ("right", "typed"),
    [("Quỹ", "Qũy"), ("của", "cuả"), ("hoàn", "hòan"), ("già", "gìa"), ("người", "ngừơi"), ("ngoài", "ngòai")],
)  # fmt: skip
def test_a_tone_on_the_wrong_vowel_makes_no_other_sentence(right, typed):
    assert sentence_key(f"{typed} mới.") == released_key([right.lower(), "mới", "."])
    assert sentence_key("Quỹ.") != sentence_key("Quý.")


def test_a_file_with_both_placements_has_one_pair(sanh):
    path = ROOT / "tests/corpus/formats/inputs/misplaced-tone.csv"
    assert sanh("import", "pairs", path, "--json").json["stored"] == 1


def test_an_upgrade_mends_what_leaked_and_drops_the_scores_of_failures(sanh, home, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/0011/workspace.zip", home)
    texts = ["Quỹ hết .", "Quỹ hết", "Qũy hết .", "Cuả ai ?", "Một", "Hai", "Ba"]
    with closing(sqlite3.connect(home / "sanh.db")) as database, database:
        for id_, text in enumerate(texts, 9001):
            old_key = released_key(text.lower().split())
            database.execute(
                "INSERT INTO sentences VALUES (?, ?, ?, '', NULL)", (id_, old_key, text)
            )
        for id_, split in enumerate(["test", "train", "test"], 9001):
            database.execute("INSERT INTO groups VALUES (?, ?, ?, NULL)", (id_, id_, split))
            database.execute(
                "INSERT INTO pairs (id, sentence1_id, sentence2_id, key, wor, origin, group_id)"
                " VALUES (?, ?, ?, ?, 0, 'imported', ?)",
                (id_, id_, id_ + 3, id_ << 32 | id_ + 3, id_),
            )
            database.execute("INSERT INTO imported_labels (pair_id, label) VALUES (?, 1)", (id_,))
        database.execute("INSERT INTO models VALUES (90, 'llm', 1, '', '{}', 0, '{}', 0)")
        database.execute(
            "INSERT INTO scores (pair_id, model_id, score) VALUES (9001, 90, 0.499), (9002, 90, 0.9)"
        )
    sanh("check")
    sanh("export", "pairs", tmp_path / "out.tsv")
    mended = read_tsv(tmp_path / "out.tsv").query("id > 9000")
    assert mended[["id", "group", "split"]].values.tolist() == [
        [9001, 9001, "test"],
        [9003, 9001, "test"],
    ]
    again = write_tsv(tmp_path / "a.tsv", [("Quỹ hết.", "Của ai?", 1)])
    assert sanh("import", "pairs", again, "--json").json["stored"] == 0
    with closing(sqlite3.connect(home / "sanh.db")) as database:
        assert database.execute("SELECT score FROM scores WHERE model_id = 90").fetchall() == [
            (0.9,)
        ]


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_postgresql_finds_each_wording_without_reading_the_other_sentences(workspace):
    with batch(workspace, "test") as current:
        ids = add_sentences(current, (Sentence.of(f"Câu số {n}.") for n in range(20_000)))
    rows_read = (
        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables"
        " WHERE relname = 'sentences'"
    )
    with workspace.read() as connection:
        before = connection.exec_driver_sql(rows_read).scalar()
        assert first_of_wording(connection, ids[:100]) == {id_: id_ for id_ in ids[:100]}
        assert connection.exec_driver_sql(rows_read).scalar() - before < 2 * len(ids)
