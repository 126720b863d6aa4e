import hashlib
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.exports.writing import write_table
from corpus.formats.grid import Table
from corpus.formats.reading import read_pairs
from corpus.formats.registry import FORMATS
from corpus.labelling.rounds import RoundOptions
from corpus.text.spelling import display_text
from model.selection.filling import start_round
from tests.builders import add_pairs, numbered_rows
from tests.labelling import add_people, give_labels, pairs_of, round_on, rule, send, take
from tests.tables import read_jsonl, read_tsv, sentences_in, write_jsonl, write_tsv

PIECES = [
    '"',
    "'",
    ",",
    ";",
    "\t",
    "\n",
    " ",
    "\\",
    "|",
    "=",
    "-",
    "@",
    "#",
    "NA",
    "null",
    "1",
    "hoà",
    "Đường",
    "người",
    "“",
    "_x000D_",
]
TEXT = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=8)
    .map("".join)
    .map(display_text)
    .filter(bool)
)
LOAD = "import datasets, sys; print({k: len(v) for k, v in datasets.load_dataset(sys.argv[1]).items()})"


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=120)
@given(rows=st.lists(st.tuples(TEXT, TEXT, st.integers(0, 1)), min_size=1, max_size=4))
def test_any_text_comes_back_from_every_format(name, rows):
    columns = {"id": int, "sentence1": str, "sentence2": str, "label": int}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"out{FORMATS[name].suffix}"
        if not FORMATS[name].suffix:
            path.mkdir()
        write_table(FORMATS[name], path, Table(columns, [(n, *row) for n, row in enumerate(rows)]))
        assert [(p.sentence1, p.sentence2, p.label) for p in read_pairs(path).pairs] == rows
        if name == "tsv":
            assert [tuple(row[1:]) for row in read_tsv(path).values] == rows


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_comes_back_in_unchanged(sanh, workspace, tmp_path, name):
    add_pairs(workspace, [*numbered_rows(9, labelled=True), ('=1+1 "a"', "@b, c", 0)])
    out = tmp_path / f"out{FORMATS[name].suffix}"
    sanh("export", "pairs", out, "--format", name)
    assert sanh("import", "pairs", out, "--json").json["dropped"] == {"already_stored": 10}
    if name == "xlsx":
        assert b"<f>" not in zipfile.ZipFile(out).read("xl/worksheets/sheet1.xml")


@pytest.mark.both_databases
def test_exports_say_where_each_label_came_from_and_can_be_filtered(sanh, workspace, tmp_path):
    def export(*arguments):
        sanh("export", arguments[0], tmp_path / "out.tsv", *arguments[1:])
        return read_tsv(tmp_path / "out.tsv")

    rows = list(numbered_rows(7, labelled=True))
    add_pairs(workspace, rows[:3], split="train")
    agreed, decided, disputed, untouched = ids = add_pairs(
        workspace, [row[:2] for row in rows[3:]], split="train", origin="mined"
    )
    an, binh = add_people(workspace, "An", "Bình")
    round_on(workspace, ids[:3], name="một")
    give_labels(workspace, an, {agreed: 1, decided: 0, disputed: 0})
    give_labels(workspace, binh, {agreed: 1, decided: 1, disputed: 1})
    rule(workspace, add_people(workspace, "Giang", role="adjudicator")[0], decided, 1)

    pairs = export("pairs")
    assert list(pairs.columns[:6]) == [
        "id",
        "sentence1",
        "sentence2",
        "label",
        "group",
        "label_source",
    ]
    assert list(pairs.label_source) == ["imported"] * 3 + ["agreed", "adjudicated"]
    assert list(pairs.guideline) == [""] * 3 + ["1"] * 2
    assert list(export("candidates").id) == [disputed, untouched]
    assert list(export("labels").annotator) == ["A1", "A2"] * 3
    assert (
        list(export("pairs", "--round", "MỘT").id)
        == list(export("pairs", "--origin", "mined").id)
        == ids[:2]
    )
    assert list(export("pairs", "--min-wor", 0.5).id) == [1, 3, decided]
    assert sorted(export("pairs", "--balance").label) == [0, 1]
    assert "cà_phê" in export("pairs", "--segmented").sentence2[1]


def test_folds_are_stratified_and_share_no_sentence(sanh, tmp_path):
    rows = list(numbered_rows(200, labelled=True))
    linked = [(a[0], b[1], 0) for a, b in zip(rows[::4], rows[1::4], strict=True)]
    sanh("import", "pairs", write_tsv(tmp_path / "in.tsv", rows + linked))
    sanh("export", "folds", tmp_path / "folds")
    heldout, tested = read_tsv(tmp_path / "folds" / "heldout.tsv"), []
    for fold in range(1, 6):
        train, test = (
            read_tsv(tmp_path / "folds" / f"fold{fold}" / f"{part}.tsv")
            for part in ("train", "test")
        )
        assert sentences_in(train).isdisjoint(sentences_in(test) | sentences_in(heldout))
        assert test.label.mean() == pytest.approx(0.4, abs=0.05)
        tested += list(test.id)
    assert len(heldout) > 15
    assert sorted([*tested, *heldout.id]) == list(range(1, 251))
    assert sanh("audit", tmp_path / "folds", "--json").json["leaked_sentences"] == 0


def test_a_giant_group_is_reported_with_the_finer_grouping(sanh, tmp_path):
    rows = [
        (*row, "lớn" if n < 80 else n) for n, row in enumerate(numbered_rows(100, labelled=True))
    ]
    sanh(
        "import",
        "pairs",
        write_tsv(tmp_path / "in.tsv", rows, ("sentence1", "sentence2", "label", "group")),
    )
    assert "--grouping sentence" in sanh("export", "folds", tmp_path / "folds").stderr
    assert (
        sanh("export", "folds", tmp_path / "folds", "--grouping", "sentence", "--json").json[
            "warnings"
        ]
        == []
    )


def test_a_failed_export_leaves_the_old_file(sanh, workspace, tmp_path, monkeypatch):
    def fail(rows):
        yield next(iter(rows))
        raise OSError(28, "No space left on device")

    add_pairs(workspace, numbered_rows(3, labelled=True))
    monkeypatch.setattr("corpus.exports.tables._segmented", fail)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.tsv").write_text("old")
    sanh("export", "pairs", tmp_path / "out" / "a.tsv", "--segmented", fails=True)
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["old"]


def label_mined_pairs(workspace, size):
    team = add_people(workspace, "An", "Bình")
    start_round(workspace, RoundOptions(size=size), seed=0)
    for person in team:
        while tickets := take(workspace, person, 50):
            for ticket, pair in zip(tickets, pairs_of(workspace, tickets), strict=True):
                send(workspace, person, ticket, pair % 2)


@pytest.mark.parametrize("real", [False, True], ids=["demo", "vnpara"])
def test_an_extended_corpus_is_released_and_loads_in_datasets(
    sanh, workspace, tmp_path, request, real
):
    if real:
        data = request.getfixturevalue("real_data")
        source, articles = data / "vnpara", read_jsonl(data / "vims" / "articles.jsonl")[:100]
        sanh("import", "articles", write_jsonl(tmp_path / "news.jsonl", articles))
        sanh("mine")
    else:
        source = write_tsv(tmp_path / "in.tsv", numbered_rows(60, labelled=True))
        sanh("demo")
    sanh("import", "pairs", source, "--cite", "Nhóm tác giả, 2015")
    label_mined_pairs(workspace, 40)

    release = sanh("release", "v1", "--json").json

    folder = Path(release["path"])
    offline = os.environ | {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output(
        [sys.executable, "-P", "-c", LOAD, folder], env=offline, text=True
    )
    assert list(map(int, re.findall(r"\d+", loaded))) == list(release["splits"].values())
    train, dev, test = (read_tsv(folder / "tsv" / f"{split}.tsv") for split in release["splits"])
    assert sentences_in(train).isdisjoint(sentences_in(dev) | sentences_in(test))
    assert sentences_in(dev).isdisjoint(sentences_in(test))
    assert set(train.origin) == {"mined", "imported"}
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert "Nhóm tác giả, 2015" in card
    assert "Bình" not in card + (folder / "labels.tsv").read_text(encoding="utf-8")
    for line in (folder / "SHA256SUMS").read_text().splitlines():
        assert hashlib.sha256((folder / line[66:]).read_bytes()).hexdigest() == line[:64]


def test_releases_are_fixed_repeatable_and_keep_their_test_pairs(sanh, workspace, tmp_path):
    rows = list(numbered_rows(120, labelled=True))
    add_pairs(workspace, rows[:60])
    first, same = (
        Path(sanh("release", name, "--json").json["path"]) for name in ("v1", "v1-again")
    )
    assert "never changes" in sanh("release", "V1", fails=True).stderr
    assert (first / "data/train.parquet").read_bytes() == (same / "data/train.parquet").read_bytes()
    add_pairs(workspace, [*rows[60:], *((a[0], b[0], 0) for a, b in pairwise(rows))])
    later = Path(sanh("release", "v2", "--json").json["path"])
    assert set(read_tsv(first / "tsv/test.tsv").id) <= set(read_tsv(later / "tsv/test.tsv").id)


def test_a_release_without_text_holds_addresses_and_no_sentence(sanh, workspace, tmp_path):
    sanh("demo")
    label_mined_pairs(workspace, 30)
    sanh("export", "pairs", tmp_path / "pairs.tsv")
    folder = Path(sanh("release", "v1", "--no-text", "--json").json["path"])
    everything = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert b"https://bai-mau-a.example/tin-" in everything
    assert [
        text
        for text in sentences_in(read_tsv(tmp_path / "pairs.tsv"))
        if text.encode() in everything
    ] == []
