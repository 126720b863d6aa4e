import csv
import json
import zipfile

import pandas as pd
import psutil
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import UserError
from corpus.formats import decoding, limits, sources
from corpus.formats.files import delimited, parquet
from corpus.formats.grid import ReadOptions, Table
from corpus.formats.mapping.rows import RowReader
from corpus.formats.reading import read_every_row, read_folds, read_pairs
from corpus.formats.registry import FORMATS
from tests.support.builders import numbered_rows
from tests.support.tables import write_tsv

ROWS = list(numbered_rows(6, labelled=True))
NAMES = ["sentence1", "sentence2", "label"]


def triples(path):
    return [(pair.sentence1, pair.sentence2, pair.label) for pair in read_pairs(path).pairs]


@given(
    texts=st.lists(st.text('xe ,;."1\n', min_size=1).map("Xe {}".format), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t"),
)
def test_what_the_standard_writer_writes_is_read_as_written(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    rows = [["url", "title", "text"], *(["a", "b", text + '"'] for text in texts)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    [grid] = delimited.read(path, ReadOptions())
    assert [cells for _number, cells in grid.rows] == rows


def test_a_stray_quotation_mark_is_text_unless_it_swallows_rows(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text('sentence1,sentence2,label\n"Đi thôi,Về.,1\n"Mưa, gió.",Bão.,0\n', "utf-8")
    assert triples(path) == [('"Đi thôi', "Về.", 1), ("Mưa, gió.", "Bão.", 0)]
    path.write_text('sentence1,sentence2,label\n"Đi thôi,Về.,1\nMưa gió",Bão.,0\n', "utf-8")
    with pytest.raises(UserError, match="line 2: a quotation mark opens here"):
        triples(path)


@pytest.mark.parametrize("error", ["#REF!", "#N/A"])
def test_an_error_value_in_a_label_cell_is_refused_in_a_workbook_as_in_csv(tmp_path, error):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        page = book.add_worksheet()
        for number, row in enumerate([NAMES, *ROWS]):
            page.write_row(number, 0, row)
        page.write_formula(2, 2, "=Z9", None, error)
    for path in (
        tmp_path / "a.xlsx",
        write_tsv(tmp_path / "a.tsv", [ROWS[0], ("A.", "B.", error)]),
    ):
        with pytest.raises(UserError, match=f"3: cannot read the label “{error}”"):
            triples(path)


def test_text_that_is_not_utf8_is_refused_at_its_line(tmp_path):
    path = write_tsv(tmp_path / "a.tsv", numbered_rows(2000))
    path.write_bytes(path.read_bytes() + "Cà phê.\tTrà.\n".encode("cp1258"))
    with pytest.raises(UserError, match="line 2002: this is not UTF-8"):
        triples(path)


@pytest.mark.parametrize(("layout", "line"), [("lines", 2), ("array", 10), ("wrapped", 1)])
def test_broken_json_is_refused_at_its_line(tmp_path, layout, line):
    records = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
    text = {
        "lines": "\n".join(map(json.dumps, records)),
        "array": json.dumps(records, indent=1),
        "wrapped": json.dumps({"version": 1, "data": records}),
    }[layout]
    (path := tmp_path / "a.json").write_text(text)
    assert triples(path) == ROWS
    path.write_text(text.replace('"label":', '"label"', 2).replace('"label"', '"label":', 1))
    with pytest.raises(UserError, match=f"line {line}: this is not valid JSON"):
        triples(path)


@given(texts=st.lists(st.text("'=+-@a,\"", min_size=1, max_size=4), min_size=1, max_size=5))
def test_no_cell_of_a_csv_starts_like_a_formula_and_each_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "formulas.csv"
    rows = [(text, "Hai.", 1) for text in texts]
    FORMATS["csv"].write(path, Table(dict.fromkeys(NAMES, str), rows))
    with path.open(encoding="utf-8", newline="") as file:
        assert [row for row in csv.reader(file) if row[0][0] in "=+-@"] == []
    assert triples(path) == rows
    FORMATS["tsv"].write(path, Table(dict.fromkeys(NAMES, str), rows))
    assert list(pd.read_csv(path, sep="\t", keep_default_na=False).sentence1) == texts


def test_too_much_is_refused_before_any_row_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    assert triples(write_tsv(tmp_path / "most.tsv", ROWS)) == ROWS
    monkeypatch.delattr(RowReader, "read")
    monkeypatch.setattr(parquet, "MAX_FILE_BYTES", 100_000)
    monkeypatch.setattr(decoding, "MAX_RECORD_CHARACTERS", 1000)
    write_tsv(tmp_path / "rows.tsv", numbered_rows(7))
    write_tsv(tmp_path / "line.tsv", [("a" * 1000, "b")])
    pd.DataFrame([("a " * 20_000, "b")] * 6).rename(columns=str).to_parquet(tmp_path / "a.parquet")
    with zipfile.ZipFile(tmp_path / "blank.zip", "w") as archive:
        archive.writestr("a.tsv", "\n" * 100)
    for name in ("rows.tsv", "line.tsv", "a.parquet", "blank.zip"):
        with pytest.raises(UserError, match="limit"):
            triples(tmp_path / name)


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl", "a.csv"])
def test_a_zipped_file_is_closed_before_it_is_deleted(tmp_path, monkeypatch, name):
    """Windows refuses to delete an open file."""
    table = pd.DataFrame([("A.", "B.", "7"), *[("C.", "D.", "1")] * 1200], columns=NAMES)
    content = {
        "a.parquet": table.to_parquet(),
        "a.jsonl": table.to_json(orient="records", lines=True),
        "a.csv": table.to_csv(),
    }[name]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, content)
    still_open = []

    class Watched(sources.TemporaryDirectory):
        def cleanup(self):
            still_open.append([f for f in psutil.Process().open_files() if f.path.endswith(name)])
            super().cleanup()

    monkeypatch.setattr(sources, "TemporaryDirectory", Watched)
    with pytest.raises(UserError, match="“7”"):
        triples(tmp_path / "a.zip")
    assert still_open == [[]]


def test_folds_are_found_inside_a_zip_of_their_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for part, rows in (("train", ROWS[:4]), ("test", ROWS[4:])):
            archive.write(write_tsv(tmp_path / "part.tsv", rows), f"out/fold1/{part}.tsv")
    [(train, test)] = read_folds(tmp_path / "a.zip")
    assert (len(train.pairs), len(test.pairs)) == (4, 2)


def test_every_row_keeps_its_place_for_scoring(tmp_path):
    rows = ["STT,Câu 1,Câu 2", "1,Một.,Hai.", "2,,Ba.", "", ",,", "4,Bốn.,Năm.", ",,", "Tổng,,"]
    (tmp_path / "a.csv").write_text("\n".join(rows), encoding="utf-8")
    entries, warnings = read_every_row(tmp_path / "a.csv")
    assert [row.pair and row.pair.sentence1 for row in entries] == ["Một.", None, None, "Bốn."]
    assert "line 3" in warnings[0]
