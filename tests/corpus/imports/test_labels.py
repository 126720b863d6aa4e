"""Annotators' columns, corrections, relations and groups."""

import pytest

from corpus.pairs.final_labels import labelled_pairs
from corpus.pairs.folds import group_pairs
from corpus.records import Pair
from tests.support.builders import numbered_rows
from tests.support.labelling import add_people, rule
from tests.support.serving import client_for
from tests.support.tables import read_tsv, write_tsv

A, B, C = numbered_rows(3)


def test_a_row_that_only_one_annotator_has_done_waits_for_a_second_label(bring, exported):
    bring([(*A, 1, 1), (*B, 0, ""), (*C, "", 1)], "An Tú")
    assert exported() == [1]
    bring([(*A, 1, 1), (*B, 0, 0), (*C, "", 1)], "An Tú")
    assert exported() == [1, 0]


def test_it_waits_too_where_each_label_has_a_row(bring, exported):
    bring([(*A, "An", 1), (*B, "An", 0), (*A[::-1], "Tú", 1)], "annotator label")
    assert exported() == [1]


@pytest.mark.both_databases
def test_a_sheet_imported_again_corrects_its_final_labels(bring, exported, workspace):
    def version(*final):
        votes = [(*A, 1, 0), (*B, 0, 0), (*C, 1, 0)]
        return bring([(*r, one) for r, one in zip(votes, final, strict=True)], "An Tú final_label")

    version(1, 1, 1)
    rule(workspace, add_people(workspace, "Hà", role="adjudicator")[0], 3, 1)
    again = version(0, 0, 0)
    assert (again["stored"], again["corrected"], again["conflicts"]) == (2, 2, 1)
    assert "line 4: an adjudicator decided otherwise" in again["warnings"][-1]
    assert exported() == [0, 0, 1]
    assert version(0, 0, 1)["stored"] == 0


def test_one_persons_corrected_label_replaces_their_old_one(bring, exported):
    bring([(*A, "An", 1)], "annotator label")
    bring([(*A, "An", 0)], "annotator label")
    assert exported() == [0]


def test_a_bare_label_disputes_an_earlier_one_unless_it_is_said_to_replace_it(bring, exported):
    bring([(*A, 1), (*B, 0)])
    disputed = bring([(*A, 0), (*B, 0)])
    assert (disputed["conflicts"], exported()) == (1, [0])
    assert "--replace" in disputed["warnings"][0]
    assert bring([(*A, 0), (*B, 0)], "label", "--replace")["corrected"] == 1
    assert exported() == [0, 0]


@pytest.mark.both_databases
def test_a_relation_is_turned_with_its_row(bring, exported):
    bring([A, B, C], "")
    bring(
        [(*A[::-1], "first_says_more", "name|number"), (*C, "Nearly the same", "")], "relation tags"
    )
    votes = [(*B[::-1], "An", 0, "second_says_more"), (*B, "Tú", 0, "first_says_more")]
    bring(votes, "annotator label relation", what="labels")
    assert exported("relation") == ["second_says_more", "first_says_more", "nearly_same"]
    assert exported() == [0, 0, 1]


def test_a_relation_must_agree_with_its_label_under_the_files_definition(sanh, bring, tmp_path):
    rows, columns = [(*A, 1, "first_says_more")], ("sentence1", "sentence2", "label", "relation")
    refusal = sanh("import", "pairs", write_tsv(tmp_path / "a.tsv", rows, columns), fails=True)
    assert "line 2: the label 1 contradicts the relation first_says_more" in refusal.stderr
    bring(rows, "label relation", "--definition", "lenient")
    bring([(*B, 0, "nearly_same", "strict")], "label relation definition")
    status = sanh("status", "--json").json
    assert (status["labelled"], status["paraphrases"]) == (2, 1)


@pytest.mark.parametrize("definition", ["standard", "lenient"])
def test_an_export_comes_back_whole_in_another_workspace(sanh, bring, tmp_path, definition):
    rows = [
        (*A, 7, "second_says_more", "containment", "mined", "", "", "a"),
        (A[0], "Tàu số 0 rời Huế sáng nay.", 8, "same", "", "written", 7, "equalise", "a"),
        (*B, 9, "contradiction", "name|number", "generated", "", "twist", "b"),
    ]
    bring(rows, "id relation tags origin parent kind group")
    first, second, other = tmp_path / "1.tsv", tmp_path / "2.tsv", ("--home", tmp_path / "other")
    sanh("export", "pairs", first, "--definition", definition)
    assert sanh("import", "pairs", first, "--json", *other).json["warnings"] == []
    sanh("export", "pairs", second, "--definition", definition, *other)
    assert first.read_bytes() == second.read_bytes()
    assert read_tsv(second)[["origin", "parent", "kind", "tags"]].values.tolist() == [
        ["imported", "", "", "containment"],
        ["written", "1", "equalise", ""],
        ["generated", "", "twist", "name|number"],
    ]


@pytest.mark.parametrize("group", ["bão số 3", "7"])
def test_a_group_holds_across_requests(workspace, group):
    client = client_for(workspace, add_people(workspace, "Lan", role="administrator")[0])
    for first, second in numbered_rows(12):
        pair = {"sentence1": first, "sentence2": second, "group": group, "relation": "same"}
        reply = client.post("/api/v1/pairs", json={"pairs": [pair]})
        assert reply.status_code == 200, reply.text
    assert len({(pair.group, pair.split) for pair in labelled_pairs(workspace)}) == 1
    assert {one["name"] for one in client.get("/api/v1/imports").json()["imports"]} == {"API"}


@pytest.mark.both_databases
def test_two_files_that_number_their_groups_alike_stay_apart_but_leak_nothing(bring, workspace):
    rows = [(*row, n % 20) for n, row in enumerate(numbered_rows(60, labelled=True))]
    bring(rows[:20], "label group")
    bring(rows[20:40], "label group", name="b.tsv")
    assert not bring([(*row, "dev") for row in rows[40:]], "label group split")["withheld"]
    pairs = labelled_pairs(workspace)
    assert len({pair.group for pair in pairs}) == 60
    assert [pair.split for pair in pairs[:20]] == [pair.split for pair in pairs[20:40]]


def test_a_column_of_very_few_groups_is_pointed_out(bring):
    rows = [(*row, "A") for row in numbered_rows(30)]
    assert "only 1 group" in bring(rows, "group", "--dry-run")["warnings"][0]


def test_a_stray_quotation_mark_does_not_part_two_sentences(bring, workspace):
    rows = [(*A, 1), (f'"{A[0]}', B[1], 0), (*C, 1)]
    bring(rows)
    assert [pair.group for pair in labelled_pairs(workspace)] == ["1", "1", "2"]
    assert group_pairs([Pair(*row) for row in rows]) == [0, 0, 2]


def test_a_file_with_a_typo_that_was_corrected_names_the_same_pair(sanh, workspace, tmp_path):
    file = write_tsv(tmp_path / "a.tsv", [("Trời mưa tp.", "Mưa rất lơn.", 0)])
    sanh("import", "pairs", file)
    sanh("correct", 1, 1, "Trời mưa to.")
    sanh("correct", 1, 2, "Mưa rất lớn.")
    for more in ((), ("--dry-run",)):
        assert sanh("import", "pairs", file, "--json", *more).json["stored"] == 0
    write_tsv(file, [("Mưa rất lơn.", "Trời mưa to.", 1)])
    sanh("import", "pairs", file, "--replace")
    [pair] = labelled_pairs(workspace)
    assert (pair.sentence1, pair.sentence2, pair.label) == ("Trời mưa to.", "Mưa rất lớn.", 1)
    sanh("check")
