import json
import unicodedata
import zipfile

import pytest
import xlsxwriter

from corpus.formats import limits
from corpus.formats.reading import read_pairs
from corpus.pairs.final_labels import labelled_pairs
from tests.support.builders import numbered_rows
from tests.support.contents import TRACES, contents
from tests.support.tables import write_jsonl, write_tsv

ROWS = [
    ("Trời hôm nay mưa to.", "Hôm nay có mưa lớn.", 1),
    ('"Tôi đi", anh nói; rồi về.', "NA", 0),
    ("Giá tăng 5%.", "Giá giảm 5%.", 0),
]


def table(
    header="sentence1\tsentence2\tlabel", *, between="\t", labels=("0", "1"), end="\n", quoted=True
):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if quoted and '"' in text else text

    lines = [
        between.join([cell(first), cell(second), labels[label]]) for first, second, label in ROWS
    ]
    return end.join([header, *lines] if header else lines) + end


SAVED = {
    "clean.tsv": table().encode(),
    "bare quotes.tsv": table(quoted=False).encode(),
    "bom.tsv": table(end="\r\n").encode("utf-8-sig"),
    "excel.txt": table(end="\r\n").encode("utf-16"),
    "semicolons.CSV": table("Câu 1;Câu 2;Nhãn", between=";", labels=("không", "Có")).encode(),
    "commas.csv": table("TEXT_A,TEXT_B,Label", between=",", labels=("FALSE", "TRUE")).encode(),
    "title.tsv": table("Bảng gán nhãn\n\t\t\nsentence1\tsentence2\tlabel", end="\n\n").encode(),
    "no header.tsv": table("", labels=("0.0", "1.0")).encode(),
    "nfd.tsv": unicodedata.normalize(
        "NFD", table("CÂU 1\tCÂU 2\tNHÃN", labels=("no", "yes"))
    ).encode(),
}


def triples(pairs):
    return [(pair.sentence1, pair.sentence2, pair.label) for pair in pairs]


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert triples(read_pairs(tmp_path / name).pairs) == ROWS


@pytest.mark.both_databases
def test_a_dry_run_and_a_repeat_change_nothing(sanh, workspace, tmp_path):
    path = write_tsv(
        tmp_path / "a.tsv", [*ROWS, (ROWS[0][1], ROWS[0][0].upper(), 1), (*ROWS[2][:2], 1)]
    )
    empty = contents(workspace)
    planned = sanh("import", "pairs", path, "--dry-run", "--json").json
    assert contents(workspace) == empty
    done = sanh("import", "pairs", path, "--json")
    assert done.json == planned | {"dry_run": False}
    assert (done.json["stored"], done.json["dropped"], done.json["conflicts"]) == (
        3,
        {"repeated": 2},
        1,
    )
    assert "line 6" in done.stderr
    assert triples(labelled_pairs(workspace)) == ROWS[:2]
    stored = contents(workspace, without=TRACES)
    assert sanh("import", "pairs", path, "--json").json["stored"] == 0
    assert contents(workspace, without=TRACES) == stored


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        (table() + "Một.\tHai.\tcó lẽ\n", ["line 5", "có lẽ", "--yes"]),
        (table() + f"{'a' * 6000}\tHai.\t1\n", ["line 5", "5,000"]),
        ("a\tb\tc\n1\t2\t3\n", ["--sentence1"]),
        ("", ["no pairs"]),
    ],
    ids=["label", "length", "columns", "empty"],
)
def test_what_cannot_be_read_is_named_and_nothing_is_stored(sanh, home, tmp_path, content, causes):
    (tmp_path / "bad.tsv").write_text(content, encoding="utf-8")
    message = sanh("import", "pairs", tmp_path / "bad.tsv", fails=True).stderr
    assert [cause for cause in causes if cause not in message] == []
    assert not home.exists()


def test_a_workbook_that_unpacks_past_the_limit_is_refused(sanh, tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "x")
        archive.filelist[0].file_size = limits.MAX_UNPACKED_BYTES + 1
    assert "500" in sanh("import", "pairs", tmp_path / "big.xlsx", fails=True).stderr


def test_options_choose_columns_words_and_underscores(sanh, workspace, tmp_path):
    path = write_tsv(
        tmp_path / "a.tsv",
        [("Giáo_viên dạy học .", "Nhà_giáo lên_lớp .", "ừ")],
        ("trái", "phải", "ý"),
    )
    sanh(
        "import",
        "pairs",
        path,
        "--sentence1",
        "PHẢI",
        "--sentence2",
        1,
        "--label",
        "ý",
        "--yes",
        "ừ",
        "--underscores",
    )
    assert triples(labelled_pairs(workspace)) == [("Nhà giáo lên lớp .", "Giáo viên dạy học .", 1)]


def studio(path, rows):
    def annotation(person, label):
        return {
            "completed_by": {"email": person},
            "result": [{"value": {"choices": [["No", "Yes"][label]]}}],
        }

    tasks = [
        {
            "data": {"sentence1": a, "sentence2": b},
            "annotations": [annotation("An", x), annotation("Bình", y)],
        }
        for a, b, x, y in rows
    ]
    path.with_suffix(".json").write_text(json.dumps(tasks, indent=1))
    return path.with_suffix(".json")


def doccano(path, rows):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        for column, name in ((2, "An"), (3, "Bình")):
            records = [
                {"text": f"{row[0]}\n{row[1]}", "label": [["no", "yes"][row[column]]]}
                for row in rows
            ]
            archive.write(write_jsonl(path, records), f"{name}.jsonl")
    return path.with_suffix(".zip")


def sheet(path, rows):
    with xlsxwriter.Workbook(path.with_suffix(".xlsx")) as book:
        page = book.add_worksheet()
        numbered = ((n, *row) for n, row in enumerate(rows, 1))
        for number, row in enumerate(
            [["Đợt 1"], [], ["STT", "Câu 1", "Câu 2", "An", "Bình"], *numbered]
        ):
            page.write_row(number, 0, row)
    return path.with_suffix(".xlsx")


@pytest.mark.parametrize("command", ["pairs", "labels"])
@pytest.mark.parametrize("write", [studio, doccano, sheet])
def test_other_tools_files_give_kappa_at_once(sanh, tmp_path, write, command):
    rows = [
        (a, b, yes, yes if n else 0)
        for n, (a, b, yes) in enumerate(numbered_rows(4, labelled=True))
    ]
    sanh("import", command, write(tmp_path / "export", rows))
    [two] = sanh("agreement", "--json").json["pairs"]
    assert (two["annotators"], two["n"], two["kappa"]) == (["An", "Bình"], 4, 0.5)
    assert [sanh("status", "--json").json[key] for key in ("labelled", "disputed")] == [3, 1]


@pytest.mark.parametrize(
    ("name", "rows"),
    [("mrpc/msr_paraphrase_test.txt", 1725), ("mrpc/glue_dev.tsv", 408), ("vnpara", 3083)],
)
def test_public_corpora_come_in_whole(sanh, real_data, name, rows):
    labels = [pair.label for pair in read_pairs(real_data / name).pairs]
    outcome = sanh("import", "pairs", real_data / name, "--dry-run", "--json")
    assert outcome.json["rows"] == len(labels) == labels.count(1) + labels.count(0) == rows
    assert ("line 62" in outcome.stderr) == (name == "vnpara")
