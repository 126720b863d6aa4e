"""Files in the layouts of other tools and public corpora are read right, or questioned."""

import json
from pathlib import Path

import pandas as pd
import pytest
from xlsxwriter import Workbook

from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.mapping.notes import Notes
from corpus.formats.options import in_app_words
from corpus.formats.reading import read_pairs, read_rows
from corpus.pairs.final_labels import labelled_pairs
from tests.support.builders import numbered_rows
from tests.support.tables import write_jsonl, write_tsv

INPUTS = Path(__file__).with_name("inputs")
RIGHT = [1, 0, 1, 0]
FOUR = list(numbered_rows(4, labelled=True))


def read(path, **options):
    """The final labels that the rows give, and each annotator's."""
    rows, votes = list(read_rows(path, ReadOptions(**options), Notes())), {}
    for row in rows:
        for name, answer in row.votes:
            votes.setdefault(name, []).append(answer.label)
    return [row.final.label for row in rows if row.final], votes


def sheet(tmp_path, **columns):
    rows = [(*row[:2], *more) for row, *more in zip(FOUR, *columns.values(), strict=True)]
    return write_tsv(tmp_path / "a.tsv", rows, ("sentence1", "sentence2", *columns))


@pytest.mark.parametrize(
    ("name", "options", "final", "votes"),
    [
        (
            "ls-second-question.json",
            {"yes": ["Tương đương"], "no": ["Khác nhau"]},
            [],
            {"1": RIGHT, "2": RIGHT},
        ),
        ("annotator-nhan.csv", {}, [], {"Lan": RIGHT, "Nhân": [0, 0, 1, 0]}),
        ("annotator-diem.csv", {}, [], {"Lan": RIGHT, "Diễm": [0, 0, 1, 0]}),
        ("class-names.parquet", {}, RIGHT, {}),
        ("one-row-of-lists.parquet", {}, RIGHT, {}),
        ("potato-joined.csv", {}, [], {"lan": RIGHT, "tu": RIGHT}),
        ("doccano-labels-key.jsonl", {}, [], {"lan": RIGHT, "tu": RIGHT}),
        ("ls-other-control.json", {}, [], {"1": RIGHT}),
        ("prodigy-reject.jsonl", {}, [], {"cap-lan": RIGHT}),
        ("argilla-suggestion.parquet", {}, [], {"u-1": RIGHT, "u-2": RIGHT}),
        ("nli-letters.jsonl", {"yes": ["e"], "no": ["c", "n"]}, [*RIGHT, 0], {}),
        ("settled-column.csv", {}, RIGHT, {"Người 1": RIGHT, "Người 2": [0, 0, 1, 0]}),
        ("annotators-dropped.csv", {}, RIGHT, {"Lan": RIGHT, "Tú": [0, 0, 1, 0]}),
        ("score-label.csv", {"label": "score"}, RIGHT, {}),
    ],
)
def test_labels_come_from_the_right_place(name, options, final, votes):
    assert read(INPUTS / name, **options) == (final, votes)


@pytest.mark.parametrize(
    ("name", "options", "named"),
    [
        ("ls-second-question.json", {}, "“Tương đương”"),
        ("nli-letters.jsonl", {"yes": ["e"]}, "line 2: cannot read the label “c”"),
        ("score-label.csv", {}, "the column score"),
        ("forms-wide.csv", {}, "a column for each pair"),
    ],
)
def test_what_has_two_readings_is_questioned(name, options, named):
    with pytest.raises(UserError, match=named) as refusal:
        read(INPUTS / name, **options)
    assert "--" not in in_app_words(str(refusal.value))


@pytest.mark.parametrize(
    "name",
    ["ls-other-control.json", "prodigy-reject.jsonl", "settled-column.csv"],
)
def test_those_labels_become_final(sanh, workspace, name):
    sanh("import", "pairs", INPUTS / name)
    assert [pair.label for pair in labelled_pairs(workspace)] == RIGHT


@pytest.mark.parametrize("name", ["list-of-paraphrases.json", "nested-paraphrases.json", "a.csv"])
def test_a_list_of_paraphrases_gives_a_pair_for_each(name, tmp_path):
    pd.read_json(INPUTS / "list-of-paraphrases.json").to_csv(tmp_path / "a.csv")
    rows = read_rows((tmp_path if name == "a.csv" else INPUTS) / name, ReadOptions(), Notes())
    assert [(row.pair.sentence1[:3], row.pair.sentence2) for row in rows] == [
        ("Cầu", "Sáng nay xe bắt đầu qua cầu Bến Lội."),
        ("Cầu", "Cầu Bến Lội đã cho xe chạy từ sáng nay."),
        ("Giá", "Gạo tại chợ Mây nhích giá."),
        ("Giá", "Chợ Mây bán gạo đắt hơn một chút."),
    ]


@pytest.mark.parametrize(
    "value", [["Trời", "mưa", "to"], "{'text': 'Trời mưa to.'}", {"a": "Mưa."}]
)
def test_a_list_of_words_or_an_object_is_never_a_sentence(tmp_path, value):
    with pytest.raises(UserError, match=r"a list or an object|Cannot tell which columns"):
        read(write_jsonl(tmp_path / "a.jsonl", [{"sentence1": "Mưa to.", "sentence2": value}]))


def test_prodigy_answers_follow_the_label_that_was_proposed(tmp_path):
    said = [
        {"label": "NOT_PARAPHRASE", "answer": "reject"},
        {"label": "PARAPHRASE", "answer": "ignore"},
        {"options": [{"id": "yes"}, {"id": "no"}], "accept": ["no"], "answer": "accept"},
        {"options": [{"id": "yes"}, {"id": "no"}], "accept": ["yes"], "answer": "reject"},
    ]
    tasks = [{"text": f"{a}\n{b}", **one} for (a, b, _), one in zip(FOUR, said, strict=True)]
    assert read(write_jsonl(tmp_path / "a.jsonl", tasks)) == ([1, 0], {})


def test_argilla_saved_as_csv_keeps_only_submitted_responses(tmp_path):
    table = pd.read_parquet(INPUTS / "argilla-suggestion.parquet")
    table["label.responses.status"] = [["submitted", "draft"]] * 4
    table.to_csv(tmp_path / "a.csv", index=False)
    assert read(tmp_path / "a.csv") == ([], {"u-1": RIGHT})
    table.filter(regex="^(?!label.responses)").to_parquet(tmp_path / "b.parquet")
    assert read(tmp_path / "b.parquet") == ([], {})


def test_label_studio_is_asked_which_question_and_a_tasks_own_label_is_no_vote(tmp_path):
    tasks = json.loads((INPUTS / "ls-second-question.json").read_bytes())
    for task in tasks:
        task["data"]["label"] = 1
        for annotation in task["annotations"]:
            annotation["result"][0]["from_name"] = "y_nghia"
    tasks[3]["annotations"] = []
    (tmp_path / "a.json").write_text(json.dumps(tasks))
    with pytest.raises(UserError, match=r"loi_chinh_ta, y_nghia"):
        read(tmp_path / "a.json")
    words = {"yes": ["Tương đương"], "no": ["Khác nhau"]}
    assert read(tmp_path / "a.json", **words) == ([], {"1": [1, 0, 1], "2": [1, 0, 1]})


def argilla_answer(label):
    return {"user_id": "An", "status": "submitted", "value": label}


@pytest.mark.parametrize(
    "fields",
    [
        lambda label: {"annotation": label, "annotation_agent": "An", "multi_label": False},
        lambda label: {"q": [argilla_answer(label)]},
        lambda label: {
            "fields": {},
            "responses": [{"user_id": "An", "values": {"q": argilla_answer(label)}}],
        },
        lambda label: {"annotations": [{"annotator": "An", "label": label}]},
        lambda label: {
            "options": [{"id": 0, "text": "Paraphrase"}, {"id": 1, "text": "Not paraphrase"}],
            "accept": [1 - label],
            "answer": "accept",
            "_annotator_id": "An",
        },
    ],
)
def test_further_layouts_of_a_persons_answers(tmp_path, fields):
    pairs = zip(FOUR, RIGHT, strict=True)
    tasks = [{"text1": a, "text2": b, **fields(label)} for (a, b, _), label in pairs]
    assert read(write_jsonl(tmp_path / "a.jsonl", tasks)) == ([], {"An": RIGHT})


def test_prodigy_in_a_workbook_and_in_the_labs_own_words(tmp_path):
    table = pd.read_json(INPUTS / "prodigy-reject.jsonl", lines=True).assign(label="TƯƠNG ĐƯƠNG")
    table.to_excel(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", yes=["tương đương"]) == ([], {"cap-lan": RIGHT})


def test_the_label_that_came_with_unanswered_tasks_is_questioned(tmp_path):
    tasks = [{"data": {"text1": a, "text2": b, "label": 1}, "annotations": []} for a, b, _ in FOUR]
    with pytest.raises(UserError, match="nobody has answered"):
        read(write_jsonl(tmp_path / "a.jsonl", tasks))
    assert read(tmp_path / "a.jsonl", label="label") == ([1] * 4, {})


@pytest.mark.parametrize("orient", ["columns", "index", "split", "values", "list"])
def test_json_as_pandas_saves_it(tmp_path, orient):
    table = pd.read_csv(sheet(tmp_path, label=RIGHT), sep="\t")
    text = json.dumps(table.to_dict(orient)) if orient == "list" else table.to_json(orient=orient)
    (tmp_path / "a.json").write_text(text)
    assert read(tmp_path / "a.json") == (RIGHT, {})


def test_labels_that_begin_below_the_sampled_rows_are_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr("corpus.formats.reading.SAMPLE_ROWS", 3)
    with pytest.raises(UserError, match="line 5: labels begin here in the column Tú"):
        read(sheet(tmp_path, label=RIGHT, Tú=["", "", "", 1]))


OTHER = [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"label": RIGHT, "is_hard": OTHER, "has_number": OTHER}, (RIGHT, {})),
        ({"label": RIGHT, "label_gpt4": OTHER, "Nhãn gợi ý": OTHER}, (RIGHT, {})),
        ({"prediction": RIGHT}, ([], {})),
        ({"Nhãn": list("ckck")}, (RIGHT, {})),
        ({"An": RIGHT, "Tú": OTHER, "Thống nhất": [0, 1, 1, 0]}, "column Thống nhất the final"),
        ({"Lan": RIGHT, "Nhan": OTHER}, "Nhan, Lan"),
        ({"Lan": RIGHT, "Diem": OTHER}, "Lan, Diem"),
        ({"Lan": RIGHT, "Tú": RIGHT, "Nhan": [0, 0, 1, 0]}, "Nhan, Lan, Tú"),
        ({"Dũng": RIGHT, "Mạ": OTHER}, ([], {"Dũng": RIGHT, "Mạ": OTHER})),
        ({"Nhãn": ["Cô", "Không"] * 2}, "the label “Cô”"),
        ({"label": RIGHT, "Tú": OTHER}, "label, Tú"),
        ({"An": RIGHT, "Tú": OTHER, "Chốt": [1, "", "", 0]}, ([1, 0], {"An": RIGHT, "Tú": OTHER})),
        ({"annotator": ["An"] * 4, "label": OTHER, "final_label": RIGHT}, (RIGHT, {"An": OTHER})),
        ({"label": RIGHT, "human_label": OTHER}, "label, human_label"),
        ({"Người 1": RIGHT, "Người 2": OTHER, "Cô Hà": RIGHT}, "is the column Cô Hà the final"),
        ({"label": list("cnnc")}, "the label “c”"),
        ({"An": RIGHT, "svm": OTHER, "AI": OTHER, "modelLabel": OTHER}, (RIGHT, {})),
        ({"Không": [0, 1, 0, 1], "Có": RIGHT}, "a column for each answer"),
        ({"similarity": ["yes", "no"] * 2}, (RIGHT, {})),
        ({"An": RIGHT, "Ghi chú": [""] * 4}, (RIGHT, {})),
        ({"An": RIGHT, "Tú": [""] * 4}, "beside the empty column Tú"),
        ({"Nhãn": OTHER, "Sửa lại": [1, "", "", 0]}, "Nhãn, Sửa lại"),
        (
            {"annotation_id": range(4), "annotator": [1] * 4, "label": [1] * 4, "y": list("abab")},
            "label, y",
        ),
    ],
)
def test_columns_of_ones_and_zeros(tmp_path, columns, expected):
    if isinstance(expected, str):
        with pytest.raises(UserError, match=expected):
            read(sheet(tmp_path, **columns))
    else:
        assert read(sheet(tmp_path, **columns)) == expected


def test_every_column_is_accounted_for_and_can_be_changed(sanh, tmp_path):
    path = sheet(tmp_path, **{"Nhãn": ["có", "không"] * 2, "Nhóm": [1] * 4, "split": ["test"] * 4})

    def uses(*options):
        done = sanh("import", "pairs", path, "--dry-run", "--json", *options).json
        return [one["used_as"] for one in done["columns"]]

    assert uses() == ["sentence1", "sentence2", "label", None, "split"]
    assert uses("--group", "nhóm", "--ignore", "split")[3:] == ["group", None]
    shown = " ".join(sanh("import", "pairs", path).stdout.split())
    assert "Nhãn label Nhóm not read" in shown
    assert "“có” = paraphrase" in shown


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ({"label": RIGHT, "annotator": "AAAA", "q": ["Khác nhau", "Tương đương"] * 2}, "label, q"),
        ({"rater": "AAAA", "y": ["Giống", "Khác"] * 2, "loi": ["Có"] * 4}, "columns y, loi"),
        ({"Lan": RIGHT, "Tú": [1, "#N/A", "#N/A", "#N/A"]}, "line 3: cannot read the label"),
        ({"Cùng ý không?": RIGHT, "Tự nhiên không?": [1] * 4}, "could be in any"),
        ({"Đồng nghĩa": ["1", ""] * 2, "Không đồng nghĩa": ["", "1"] * 2}, "for each answer"),
        ({"Khác nhau?": [0, 1, 0, 1]}, "the sentences differ"),
        ({"label": RIGHT, "split": ["train", "", "eval", "test"]}, "line 4: .* split “eval”"),
    ],
)
def test_a_sheet_that_would_be_misread_is_questioned(tmp_path, columns, named):
    with pytest.raises(UserError, match=named):
        read(sheet(tmp_path, **columns))


def test_a_column_in_which_yes_means_no_can_be_turned_round(tmp_path):
    path = sheet(tmp_path, **{"Khác nhau?": [0, 1, 0, 1]})
    assert read(path, label="3", yes=["0"], no=["1"]) == (RIGHT, {})


def test_a_forms_respondent_is_the_annotator(tmp_path):
    rows = [("1/3/2026", "Lan", *row[:2], label) for row, label in zip(FOUR, RIGHT, strict=True)]
    header = ("Dấu thời gian", "Họ và tên", "Câu 1", "Câu 2", "Nhãn")
    assert read(write_tsv(tmp_path / "a.tsv", rows, header)) == ([], {"Lan": RIGHT})


def test_an_unnamed_prodigy_session_is_nobody(tmp_path):
    task = {"text": "Trời mưa to.\nMưa rất lớn.", "answer": "accept"}
    task["_annotator_id"] = task["_session_id"] = "2026-03-01_10-00-00"
    assert read(write_jsonl(tmp_path / "a.jsonl", [task])) == ([1], {})


def test_merged_cells_belong_to_every_row_and_column_that_they_span(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as workbook:
        cells = workbook.add_worksheet()
        merged = {"A1:A2": "Câu 1", "B1:B2": "Câu 2", "C1:D1": "Nhãn", "A3:A6": "Trời mưa to."}
        for place, text in merged.items():
            cells.merge_range(place, text)
        cells.write_row("C2", ["Lan", "Tú"])
        for number, label in enumerate(RIGHT):
            cells.write_row(2 + number, 1, [FOUR[number][1], label, 1])
    assert read(tmp_path / "a.xlsx") == ([], {"Lan": RIGHT, "Tú": [1] * 4})


def test_nan_is_no_sentence_and_html_is_warned_of(tmp_path):
    records = [{"s1": "Mưa to.", "s2": second} for second in (float("nan"), "<b>Mưa</b> lớn.")]
    found = read_pairs(write_jsonl(tmp_path / "a.jsonl", records))
    assert [pair.sentence2 for pair in found.pairs] == ["<b>Mưa</b> lớn."]
    assert "line 2: a sentence holds HTML" in found.warnings[-1]
