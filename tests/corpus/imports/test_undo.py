import sqlite3
import zipfile
from contextlib import closing

import pytest

from annotator.operations.base import Call
from annotator.operations.exports import export
from corpus.errors import NotFound
from corpus.exports.downloads import find_download
from corpus.imports import undoing
from corpus.pairs.final_labels import labelled_pairs
from corpus.pairs.sentences import Sentence
from corpus.workspace.drops import drop_totals
from crawler.articles.overview import stage_counts
from tests.conftest import ROOT
from tests.support.builders import numbered_rows
from tests.support.contents import TRACES, contents
from tests.support.labelling import add_people, give_labels, round_on, rule, take
from tests.support.tables import read_tsv

A, B, C = numbered_rows(3)


@pytest.fixture
def undo(sanh):
    return lambda done, *more: sanh("import", "undo", done["id"], "--json", *more).json


def status(sanh, *keys):
    found = sanh("status", "--json").json
    return [found[key] for key in keys]


@pytest.mark.both_databases
def test_an_import_leaves_as_foretold_and_can_return(sanh, workspace, bring, undo, exported):
    rows = list(numbered_rows(30, labelled=True))
    bring(rows[:5], name="right.tsv")
    wrong = bring([(*rows[0][:2], 0), *rows[1:]], name="wrong.tsv")
    ids, before = {pair.id for pair in labelled_pairs(workspace)}, contents(workspace)
    planned = undo(wrong, "--dry-run")
    assert contents(workspace) == before
    assert (planned["pairs"], planned["kept"], planned["final_labels"]) == (25, 5, 26)
    assert undo(wrong) == planned | {"dry_run": False}
    assert exported() == [1, 0, 1, 0, 1]
    assert status(sanh, "candidates", "withheld", "disputed") == [0, 0, 0]
    listed = sanh("import", "list", "--json").json["imports"]
    assert [(one["name"], one["pairs"], bool(one["undone_at"])) for one in listed] == [
        ("wrong.tsv", 30, True),
        ("right.tsv", 5, False),
    ]
    assert "already been undone" in sanh("import", "undo", wrong["id"], fails=True).stderr
    assert "no import 99" in sanh("import", "undo", 99, fails=True).stderr
    assert bring(rows[::-1])["new_pairs"] == 25
    assert ids < {pair.id for pair in labelled_pairs(workspace)}


def test_what_two_imports_brought_leaves_with_the_second(bring, undo, exported):
    first, second = bring([(*A, 1), (*B, 0)]), bring([(*A, 1)])
    undo(first)
    assert exported() == [1]
    undo(second)
    assert exported() == []


@pytest.mark.both_databases
def test_undoing_a_correction_restores_the_labels_before_it(sanh, bring, undo, exported):
    plain = bring([(*C, 1)])
    first = bring([(*A, 1, 0, 1), (*B, 0, 0, "")], "An Tú final_label")
    kappa = sanh("agreement", "--json").json
    second = bring([(*A, 1, 0, 0), (*B, 1, 1, "")], "An Tú final_label")
    replaced = bring([(*C, 0)], "label", "--replace")
    assert exported() == [0, 0, 1]
    assert (undo(second)["labels"], undo(replaced)["final_labels"]) == (2, 1)
    assert (exported(), sanh("agreement", "--json").json) == ([1, 1, 0], kappa)
    undo(first), undo(plain)
    assert (exported(), sanh("agreement", "--json").json["pairs"]) == ([], [])


def test_a_pair_leaves_its_round_and_labels_given_since_return_with_it(
    workspace, bring, undo, exported
):
    done, team = bring([A, B], ""), add_people(workspace, "An", "Tú")
    round_on(workspace, [1, 2], team)
    for person in team:
        give_labels(workspace, person, {1: 1})
    undone = undo(done)
    assert (undone["in_open_rounds"], undone["labels_given_since"]) == (2, 2)
    assert (take(workspace, team[0]), exported()) == ([], [])
    bring([A, B], "")
    assert (len(take(workspace, team[0])), exported()) == (1, [1])


def test_withdrawn_votes_free_their_slots_and_an_adjudicators_decision_stays(
    workspace, bring, undo, exported
):
    bring([A, B], "")
    an, ha = add_people(workspace, "An", "Hà", role="adjudicator")
    round_on(workspace, [1, 2], [an, ha])
    done = bring([(*A, 1, 1, ""), (*B, 1, 0, 1)], "X Y final_label", what="labels")
    rule(workspace, ha, 2, 0)
    assert take(workspace, an) == []
    undo(done)
    assert (len(take(workspace, an, 2)), exported()) == (1, [0])


def test_an_undo_that_fails_changes_nothing(sanh, workspace, bring, monkeypatch):
    done = bring([(*A, 1, 0, 1)], "An Tú final_label")
    before = contents(workspace, without=TRACES)

    def fail(*_arguments):
        raise OSError

    monkeypatch.setattr(undoing, "set_withheld", fail)
    sanh("import", "undo", done["id"], fails=True)
    assert contents(workspace, without=TRACES) == before
    assert not sanh("import", "list", "--json").json["imports"][0]["undone_at"]


@pytest.mark.both_databases
def test_the_demo_leaves_but_for_what_a_file_also_brought(sanh, bring, undo, tmp_path):
    sanh("demo")
    [demo] = sanh("import", "list", "--json").json["imports"]
    articles, candidates = status(sanh, "articles", "candidates")
    sanh("export", "candidates", tmp_path / "mined.tsv")
    mined = read_tsv(tmp_path / "mined.tsv")[["sentence1", "sentence2"]].values.tolist()
    kept = bring([(*mined[0], 1)])
    planned = undo(demo, "--dry-run")
    assert (demo["kind"], planned["articles"], planned["pairs"]) == (
        "demo",
        articles,
        candidates - 1,
    )
    assert undo(demo) == planned | {"dry_run": False}
    assert status(sanh, "articles", "candidates", "labelled") == [0, 0, 1]
    assert undo(kept, "--dry-run")["pairs"] == 1
    undo(kept)
    assert status(sanh, "articles", "candidates", "labelled") == [0, 0, 0]

    # Imported before it is mined, a pair outlasts its import.
    first = bring([(*mined[0], 1), (*A, 1)])
    sanh("demo")
    assert undo(first)["kept"] == 1
    assert status(sanh, "articles", "candidates", "labelled") == [articles, candidates, 0]
    sanh("check")


def test_the_imports_of_the_first_release_can_be_undone(sanh, home, undo):
    with zipfile.ZipFile(ROOT / "tests/released/0001/workspace.zip") as archive:
        archive.extractall(home)
    # What that release stored for a file with one labelled pair, and one with a vote.
    with closing(sqlite3.connect(home / "sanh.db")) as database, database:
        first, second = Sentence.of("Mưa."), Sentence.of("Nắng.")
        database.executemany(
            "INSERT INTO sentences VALUES (?, ?, ?, ?, NULL)",
            [(9001, *first[:3]), (9002, *second[:3])],
        )
        database.executescript(
            """
            INSERT INTO batches VALUES (90, 'import_pairs', 'a.tsv', '{}', 'done', 1),
                (91, 'import_pairs', 'b.tsv', '{}', 'done', 2);
            INSERT INTO groups VALUES (9000, 9000, 'test', 90);
            INSERT INTO pairs (id, sentence1_id, sentence2_id, key, wor, origin, group_id, batch_id)
                VALUES (9000, 9001, 9002, 9001 * 4294967296 + 9002, 0, 'imported', 9000, 90);
            INSERT INTO imported_labels VALUES (9000, 0, 90);
            INSERT INTO label_events (operation_id, person_id, pair_id, round_id, action, counts_as,
                at, swapped, hint_visible, batch_id)
                VALUES ('import 91 0', 1, 9000, 1, 'no', 'vote', 2, 0, 0, 91);
            INSERT INTO votes VALUES (9000, 1, 1, 0, 2, 0, 0, NULL, 2, 91);
            """
        )
    labels, pairs, demo = sanh("import", "list", "--json").json["imports"]
    assert [one["kind"] for one in (labels, pairs, demo)] == ["labels", "pairs", "demo"]
    assert undo(pairs).items() >= {"pairs": 0, "kept": 1, "final_labels": 1}.items()
    assert undo(labels).items() >= {"pairs": 1, "labels": 1}.items()
    assert undo(demo)["labels_given_since"] > 0
    sanh("check")
    assert status(sanh, "articles", "candidates", "labelled") == [
        0,
        0,
        10,
    ]  # ten came from no import


def test_an_undo_names_its_twin_and_leaves_no_file_or_count_behind(sanh, workspace, bring, undo):
    rows = [(*A, 1), (*A, 1), (*B, 0)]
    first, second = bring(rows), bring(rows, name="again.tsv")
    assert drop_totals(workspace) == {"import_pairs": {"repeated": 1}}
    prepared = export(Call.on(workspace)).download
    assert f"also undo: {second['id']} (again.tsv)." in sanh("import", "undo", first["id"]).stdout
    assert undo(second)["also_brought_by"] == []
    with pytest.raises(NotFound):
        find_download(workspace, prepared)
    assert drop_totals(workspace) == {}

    sanh("demo")
    assert stage_counts(workspace).topics > 0
    undo(sanh("import", "list", "--json").json["imports"][0])
    assert (stage_counts(workspace).topics, sanh("mine", "--json").json["topics"]) == (0, 0)


@pytest.mark.both_databases
def test_a_wrong_split_or_group_column_is_mended_by_an_undo(bring, undo, exported):
    undo(bring([(*row, 1, "bão", "test") for row in (A, B, C)], "label group split"))
    rows = [(*A, 1, "bão", "train"), (*B, 1, "lũ", "dev"), (*C, 1, "lũ", "dev")]
    assert bring(rows, "label group split")["withheld"] == 0
    assert (exported("split"), len(set(exported("group")))) == (["train", "dev", "dev"], 2)


def test_a_released_pair_keeps_its_split_through_an_undo(sanh, bring, undo, exported):
    first = bring([(*A, 1, "test"), (*B, 0, "train"), (*C, "", "test")], "label split")
    sanh("release", "v1")
    assert undo(first)["keep_their_split"] == 2
    bring([(*row, 1, "dev") for row in (A, B, C)], "label split")
    assert exported("split") == ["test", "train", "dev"]
