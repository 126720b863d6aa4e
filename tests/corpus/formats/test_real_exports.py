"""What the labelling tools really export is read right, and each annotator stays one person."""

import shutil
from pathlib import Path

import pytest

from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.mapping.notes import Notes
from corpus.formats.reading import read_rows
from corpus.pairs.final_labels import labelled_pairs
from tests.support.tables import read_tsv

INPUTS = Path(__file__).with_name("inputs")
EXPORTED = INPUTS / "exported"
# By the first word of each pair. Nobody labelled the fifth.
LAN, TU = {"Cầu": 1, "Giá": 0, "Trường": 1, "Đội": 0}, {"Cầu": 0, "Giá": 0, "Trường": 1}
IDS = [f"00000000-0000-0000-0000-0000000000{end}" for end in ("a1", "b2")]


def votes_in(path, **options):
    votes = {}
    for row in read_rows(path, ReadOptions(**options), Notes()):
        assert (row.final, row.pair.split) == (None, None)
        for name, answer in row.votes:
            votes.setdefault(name, {})[row.pair.sentence1.split()[0]] = answer.label
    return votes


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("label-studio.json", "12"),
        ("label-studio-min.json", "12"),
        ("label-studio.csv", "12"),
        ("doccano-jsonl.zip", ["lan", "tu.dev"]),
        ("doccano-json.zip", ["lan", "tu.dev"]),
        ("doccano-meta-csv.zip", ["lan", "tu.dev"]),
        ("argilla-flat.json", IDS),
        ("argilla.parquet", IDS),
        ("argilla.csv", IDS),
        ("potato-parquet", ["lan", "tu"]),
    ],
)
def test_each_persons_labels_and_nothing_else(name, people):
    assert votes_in(EXPORTED / name) == dict(zip(people, (LAN, TU), strict=True))


@pytest.mark.parametrize("name", ["potato.csv", "potato.jsonl"])
def test_potatos_answers_are_joined_to_its_data_file(tmp_path, name):
    with pytest.raises(UserError, match="data file"):
        votes_in(shutil.copy(EXPORTED / name, tmp_path / name))
    shutil.copy(EXPORTED / "potato-data.jsonl", tmp_path)
    assert votes_in(tmp_path) == {"lan": LAN, "tu": TU}


def test_a_pre_label_beside_the_answer_is_questioned():
    path = EXPORTED / "label-studio-pre-labelled.tsv"
    with pytest.raises(UserError, match="label, answer"):
        votes_in(path)
    assert votes_in(path, label="answer", names=("1=Lan", "2 = Tú")) == {"Lan": LAN, "Tú": TU}
    with pytest.raises(UserError, match="several annotators, such as 2 and 1"):
        votes_in(path, label="answer", annotator_name="Lan")


def test_a_shared_doccano_project_has_final_labels(sanh, workspace):
    assert (
        sanh("import", "pairs", EXPORTED / "doccano-shared-jsonl.zip", "--json").json["labels"] == 0
    )
    assert [pair.label for pair in labelled_pairs(workspace)] == [0, 0, 1, 0]


def test_argillas_unmarked_drafts_are_no_labels(sanh):
    done = sanh("import", "labels", EXPORTED / "argilla.json", "--json").json
    assert (done["labels"], "record 4: this pending record" in done["warnings"][0]) == (6, True)


@pytest.mark.parametrize(
    ("name", "votes", "final"), [("argilla-pending.json", 8, 0), ("label-studio-min.json", 4, 4)]
)
def test_what_nobody_has_finished_is_not_final(sanh, workspace, name, votes, final):
    done = sanh("import", "pairs", INPUTS / name, "--json").json
    assert (done["new_pairs"], done["labels"], len(labelled_pairs(workspace))) == (8, votes, final)


def test_two_installations_of_label_studio_have_two_annotators(sanh):
    sanh("import", "labels", INPUTS / "label-studio-lan.json", "--by", "Lan")
    sanh("import", "labels", INPUTS / "label-studio-tu.json", "--by", "Tú")
    [two] = sanh("agreement", "--json").json["pairs"]
    assert (two["annotators"], sanh("status", "--json").json["disputed"]) == (["Lan", "Tú"], 4)


def test_a_second_user_1_never_overwrites_the_first_unasked(sanh, tmp_path):
    for _again in range(2):
        sanh("import", "labels", INPUTS / "label-studio-lan.json")
    second = ("import", "labels", INPUTS / "label-studio-tu.json")
    assert "has a user 1 already" in sanh(*second, fails=True).stderr
    sanh("export", "labels", tmp_path / "labels.tsv")
    assert len(read_tsv(tmp_path / "labels.tsv")) == 8
    assert sanh(*second, "--name", "1=1", "--dry-run", "--json").json["labels"] == 4
    assert sanh(*second, "--name", "1=Tú", "--json").json["labels"] == 8


def test_one_person_in_two_prodigy_datasets_is_not_two_annotators(sanh):
    sanh("import", "labels", INPUTS / "prodigy-pilot.jsonl")
    second = ("import", "labels", INPUTS / "prodigy-main.jsonl")
    assert "are main-lan and pilot-lan one person" in sanh(*second, fails=True).stderr
    assert sanh(*second, "--name", "main-lan=pilot-lan", "--json").json["labels"] == 0


@pytest.mark.parametrize("name", ["argilla.csv", "label-studio.csv"])
def test_a_title_above_an_export_and_capitals_in_its_header_change_nothing(tmp_path, name):
    header, _end, rows = (EXPORTED / name).read_text("utf-8").partition("\n")
    (tmp_path / name).write_text(f"Đợt 1\n\n{header.upper()}\n{rows}", "utf-8")
    assert votes_in(tmp_path / name) == votes_in(EXPORTED / name)
