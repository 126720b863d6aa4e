import re
import sys
import tempfile
import zipfile
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.operations import exports
from annotator.operations.base import Call
from corpus.exports.selection import Selection
from corpus.exports.tables import candidate_table
from corpus.exports.writing import write_table
from corpus.formats.grid import Table
from corpus.formats.reading import read_pairs
from corpus.formats.registry import FORMATS
from corpus.labelling.queue import take_pairs
from corpus.relations import RELATIONS, flipped
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, rule, send
from tests.support.tables import read_tsv, sentences_in, write_tsv
from vietnamese.spelling import display_text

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


def test_a_giant_group_is_reported_with_the_finer_grouping(sanh, workspace, tmp_path):
    rows = [
        (*row, "lớn" if n < 80 else n) for n, row in enumerate(numbered_rows(100, labelled=True))
    ]
    sanh(
        "import",
        "pairs",
        write_tsv(tmp_path / "in.tsv", rows, ("sentence1", "sentence2", "label", "group")),
    )
    assert "--grouping sentence" in sanh("export", "folds", tmp_path / "folds").stderr
    in_the_app = Call.on(workspace, add_people(workspace, "Lan", role="administrator")[0])
    assert (
        "Grouping by sentence is finer"
        in exports.export(in_the_app, {"content": "folds"}).warnings[0]
    )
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


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a limit on file size")
@pytest.mark.parametrize("place", ["target", "temporary files"])
def test_a_workbook_on_a_full_disk_fails_with_the_systems_own_error(place):
    import resource

    table = Table({"id": int}, [(1,)])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    if place == "temporary files":
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        # That is what an export turns into a message.
        with pytest.raises(OSError, match=r"No space|too large"):
            write_table(FORMATS["xlsx"], Path("/dev/full"), table)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def relate(workspace, person, relations, **more):
    """Give {pair id: relation in the stored order}, whichever way round each pair is shown."""
    stored = {row[0]: row[1] for row in candidate_table(workspace, Selection()).rows}
    tasks = take_pairs(workspace, person.id, count=len(relations)).pairs
    for task, pair in zip(tasks, pairs_of(workspace, [task.ticket for task in tasks]), strict=True):
        shown = flipped(relations[pair], task.sentence1 != stored[pair])
        send(workspace, person, task.ticket, shown, **more)


@pytest.mark.both_databases
def test_relations_tags_and_definitions_reach_the_exports(sanh, workspace, tmp_path):
    def export(*arguments):
        outcome = sanh("export", arguments[0], tmp_path / "out.tsv", *arguments[1:])
        return read_tsv(tmp_path / "out.tsv"), outcome.stderr

    rows = list(numbered_rows(10, labelled=True))
    ids = add_pairs(workspace, [row[:2] for row in rows[:8]], split="train")
    add_pairs(workspace, rows[8:], split="train")
    an, binh = add_people(workspace, "An", "Bình")
    round_on(workspace, ids)
    relate(
        workspace,
        an,
        dict(zip(ids, [*RELATIONS, "same"], strict=True)),
        tags=["number"],
        note="hỏi cô Lan",
    )
    relate(workspace, binh, dict(zip(ids, [*RELATIONS, "nearly_same"], strict=True)), tags=["name"])

    pairs, warned = export("pairs")
    assert list(pairs.relation) == [*RELATIONS, "", "", ""]
    assert (list(pairs.label), warned) == ([1, 1, 0, 0, 0, 0, 0, 1, 1, 0], "")
    assert list(pairs.tags) == ["name|number"] * 8 + [""] * 2
    assert list(pairs.chosen_by) == ["random"] * 8 + [""] * 2
    strict, warned = export("pairs", "--definition", "strict")
    assert list(strict.label) == [1, 0, 0, 0, 0, 0, 0, 1, 0]
    assert "to go by: 1." in warned
    assert "under this definition: 1." in warned
    lenient = export("pairs", "--definition", "lenient")[0]
    assert list(lenient.label) == [1, 1, 1, 1, 0, 0, 0, 1, 1, 0]
    assert set(lenient.definition) == {"lenient"}

    labels = export("labels", "--definition", "strict")[0]
    assert list(labels.relation[::2]) == [*RELATIONS, "same"]
    assert list(labels.blind_label[-2:]) == [1, 0]
    assert "note" not in labels.columns
    assert list(export("labels", "--notes")[0].note[:2]) == ["hỏi cô Lan", ""]


def test_the_tags_of_a_changed_or_overruled_label_are_not_the_pairs(sanh, workspace, tmp_path):
    changed, overruled = ids = add_pairs(workspace, numbered_rows(2))
    an, binh = add_people(workspace, "An", "Bình")
    round_on(workspace, ids)
    tickets = give_labels(workspace, an, {changed: 0, overruled: 0}, tags=["number"])
    send(workspace, an, tickets[changed], 1)
    give_labels(workspace, binh, {changed: 1, overruled: 1})
    rule(workspace, add_people(workspace, "Giang", role="adjudicator")[0], overruled, 1)
    sanh("export", "pairs", tmp_path / "out.tsv")
    assert list(read_tsv(tmp_path / "out.tsv").tags) == ["", ""]


def test_paragraphs_are_added_on_request(sanh, workspace, tmp_path):
    sanh("demo")
    sanh("export", "candidates", tmp_path / "out.tsv", "--paragraphs")
    rows = read_tsv(tmp_path / "out.tsv")
    assert all(row.sentence2 in row.paragraph2 for row in rows.itertuples())
    assert any(row.sentence1 != row.paragraph1 for row in rows.itertuples())


@pytest.mark.parametrize(
    ("labelled", "unlabelled", "options", "cause"),
    [
        ({"train": 30}, {}, [], "the whole corpus is small"),
        ({"train": 300}, {"test": 40}, [], "The rounds drew too few"),
        ({"train": 300}, {}, [], "no more pairs to label"),
        ({"train": 40, "test": 40}, {}, ["--min-wor", 0.5], "only one class.*The filters"),
    ],
)
def test_a_weak_split_is_reported_with_its_cause(
    sanh, workspace, tmp_path, labelled, unlabelled, options, cause
):
    rows = numbered_rows(400, labelled=True)
    for split, count in labelled.items():
        add_pairs(workspace, islice(rows, count), split=split)
    for split, count in unlabelled.items():
        add_pairs(workspace, (row[:2] for row in islice(rows, count)), split=split)
    warnings = sanh("export", "splits", tmp_path / "out", *options, "--json").json["warnings"]
    assert re.search(f"The test split.*{cause}", warnings[-1])
