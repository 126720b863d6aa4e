from annotator.api.app import PREFIX
from tests.support.labelling import add_people
from tests.support.serving import client_for

SAME, OTHER = ("Trời mưa to.", "Trời mưa to quá."), ("Trời mưa to.", "Giá vàng giảm.")


def test_a_row_without_a_sentence_gets_null_and_moves_no_other_score(sanh, workspace, tmp_path):
    rows = [SAME, (" ", " "), ("Trời mưa.", ""), OTHER]
    lead = client_for(workspace, add_people(workspace, "Lan", role="administrator")[0])
    sent = {"pairs": [{"sentence1": first, "sentence2": second} for first, second in rows]}
    by_api = lead.post(f"{PREFIX}/score", json=sent).json()
    lines = ["sentence1\tsentence2", *("\t".join(row) for row in rows)]
    (tmp_path / "a.tsv").write_text("\n".join(lines), encoding="utf-8")
    by_command = sanh("score", tmp_path / "a.tsv", "--json").json
    assert by_api["scores"] == by_command["scores"] == [0.75, None, None, 0]
    assert (by_api["model"], by_api["version"]) == ("overlap", None)
    assert "relations" not in by_api


def test_an_unknown_model_is_refused_before_anything_starts(workspace):
    lead = client_for(workspace, add_people(workspace, "Lan", role="administrator")[0])
    for path, body in [
        ("/score", {"pairs": [{"sentence1": "A.", "sentence2": "B."}], "model": "svn"}),
        ("/jobs", {"kind": "evaluate", "params": {"compare": ["svn"]}}),
    ]:
        refusal = lead.post(PREFIX + path, json=body)
        assert (refusal.status_code, "svm" in refusal.json()["detail"]) == (400, True)
