import shutil
import zipfile

import pytest

from tests.model.corpora import varied_rows
from tests.support.tables import read_tsv, write_tsv

ROWS = list(varied_rows(30))


def scores_elsewhere(sanh, home, tmp_path, name):
    """Export a model, and return its scores at home, those of its file alone, and the file."""
    data, file = tmp_path / "a.tsv", tmp_path / "Mô Hình.zip"
    at_home = sanh("score", data, "--model", name, "--json").json["scores"]
    sanh("export", "model", file, "--model", name)
    shutil.rmtree(home)
    elsewhere = sanh("score", data, "--model", file, "--json").json["scores"]
    assert not home.exists()
    return at_home, elsewhere, zipfile.ZipFile(file)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["svm", "evidence"])
def test_a_model_scores_alike_without_its_workspace(sanh, home, tmp_path, name):
    sanh("train", write_tsv(tmp_path / "a.tsv", ROWS), "--model", name)
    at_home, elsewhere, _file = scores_elsewhere(sanh, home, tmp_path, name)
    assert elsewhere == at_home


def test_the_siamese_model_takes_wordnet_along_and_nothing_that_may_not_be_passed_on(
    sanh, home, tmp_path, real_data, tiny_encoder
):
    sanh("resources", "--from", real_data)
    shutil.rmtree(home / "resources" / "treebank")
    data = write_tsv(tmp_path / "a.tsv", ROWS)
    sanh("train", data, "--model", "phrase-match")
    assert (
        "synonym sets"
        in sanh("export", "model", tmp_path / "p.zip", "--model", "phrase-match").stderr
    )
    sanh("score", data, "--model", tmp_path / "p.zip")
    sanh("train", data, "--model", "siamese", f"--set=encoder={tiny_encoder}", "--set=epochs=2")
    at_home, elsewhere, file = scores_elsewhere(sanh, home, tmp_path, "siamese")
    assert elsewhere == at_home
    packed = {name.split("/")[1] for name in file.namelist() if name.startswith("resources/")}
    assert packed - {""} == {"wordnet", "wordnet-lemmas"}
    assert not any(ROWS[0][0].encode() in file.read(name) for name in file.namelist())
    assert "synonym sets" in sanh("score", data, "--model", tmp_path / "p.zip", fails=True).stderr


def test_scored_rows_keep_their_columns_and_labels_give_the_accuracy(sanh, tmp_path):
    rows = [("a", "Trời mưa to.", "Trời mưa to quá.", 1, "x"), ("b", "", "Thiếu câu.", 1, "y")]
    rows += [("c", "Trời nắng.", "Xe chạy nhanh.", 1, "z"), ("d", "Gió.", "Mây.", "", "")]
    data = write_tsv(
        tmp_path / "a.tsv", rows, ("mã", "sentence1", "sentence2", "label", "prediction")
    )
    result = sanh("score", data, "--out", tmp_path / "out.tsv", "--json").json
    assert (result["n"], result["accuracy"]) == (2, 0.5)
    out = read_tsv(tmp_path / "out.tsv")
    assert list(out) == [
        "mã",
        "sentence1",
        "sentence2",
        "label",
        "old_prediction",
        "score",
        "prediction",
    ]
    assert (list(out["mã"]), list(out.prediction)) == (list("abcd"), ["1", "", "0", "0"])
    assert float(out.score[0]) == result["scores"][0] == 0.75
    bare = write_tsv(tmp_path / "bare.tsv", [row[1:3] for row in rows])
    assert "accuracy" not in sanh("score", bare, "--json").json


def test_a_file_that_is_no_model_is_refused(sanh, tmp_path):
    data = write_tsv(tmp_path / "a.tsv", ROWS)
    assert "is no model" in sanh("score", data, "--model", data, fails=True).stderr
    assert "does not exist" in sanh("score", data, "--model", "gone.zip", fails=True).stderr
