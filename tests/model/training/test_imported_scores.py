import csv

import pytest

from tests.support.builders import add_pairs, numbered_rows

ROWS = list(numbered_rows(3))


def exported_scores(sanh, tmp_path):
    sanh("export", "candidates", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return [round(float(row["score"]), 2) for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    "text",
    [
        "id,score\n1,0.25\n2,0.9\n2,0.9\n3,\n77,0.5\n",
        'Điểm của nhóm\n\nID;Điểm\n1;"0,25"\n;\n2;90%\n2;0,9\n3;NA\n77;0,5\n',
        "sentence1\tsentence2\tprobability\n"
        + "".join(f"{b}\t{a}\t{score}\n" for (a, b), score in zip([*ROWS, ROWS[1], "xy"], [0.25, 0.9, "", 0.9, 0.5], strict=True)),
    ],
)  # fmt: skip
def test_another_programs_scores_rank_the_candidates_until_rolled_back(
    workspace, sanh, tmp_path, text
):
    add_pairs(workspace, ROWS)
    overlaps = exported_scores(sanh, tmp_path)
    (tmp_path / "scores.csv").write_text(text, encoding="utf-8")
    done = sanh("import", "scores", tmp_path / "scores.csv", "--name", "PhoBERT", "--json").json
    assert (done["stored"], done["dropped"]) == (
        2,
        {"repeated": 1, "no_score": 1, "not_a_candidate": 1},
    )
    assert exported_scores(sanh, tmp_path) == [0.25, 0.9, overlaps[2]]
    assert [
        (one["name"], one["pre_scores"]) for one in sanh("models", "--json").json["models"]
    ] == [("phobert", True)]
    add_pairs(workspace, [("Trời mưa.", "Trời nắng.")])
    assert sanh("score", "--json").json == {
        "model": "phobert",
        "version": 1,
        "scored": 1,
        "warnings": [],
    }
    sanh("rollback")
    assert exported_scores(sanh, tmp_path)[:3] == overlaps
    assert sanh("score", "--model", "phobert", "--json").json["version"] == 1


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("id,score\n1,0.5\n2,3.7\n", "own", "line 3: “3.7” is no score"),
        ("id,score\n1,0.5\n1,0.6\n", "own", "line 3: an earlier row"),
        ("id,score,my_score\n1,0.5,0.1\n", "own", "Choose with --score"),
        ("id,score\n99,0.5\n", "own", "scores none"),
        ("a,b\n1,0.5\n", "own", "needs a header"),
        ("id,score\n1,0.5\n", "svm", "Name the scores"),
        ("id,score\n1,0.5\n", "../x", "Name the scores"),
    ],
)
def test_doubtful_scores_are_refused_and_nothing_is_stored(
    workspace, sanh, tmp_path, text, name, cause
):
    add_pairs(workspace, ROWS)
    (tmp_path / "scores.csv").write_text(text)
    assert (
        cause
        in sanh("import", "scores", tmp_path / "scores.csv", "--name", name, fails=True).stderr
    )
    assert sanh("models", "--json").json["models"] == []
