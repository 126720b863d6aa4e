import pytest

from corpus.adjudication.corrections import correct_sentence
from corpus.errors import UserError
from corpus.pairs.final_labels import labelled_pairs
from corpus.releases.shelf import is_released
from tests.support.builders import numbered_rows
from tests.support.labelling import add_people, give_labels, round_on
from tests.support.tables import read_tsv, write_tsv

ROWS = list(numbered_rows(30, labelled=True))
PUBLISHED, OWN = ROWS[:20], ROWS[20:]


def flipped(rows):
    return [(first, second, 1 - label) for first, second, label in rows]


@pytest.fixture
def vnpara(tmp_path):
    folder = tmp_path / "published"
    folder.mkdir()
    for name, column in zip(
        ("Sentences1", "Sentences2", "Labels"), zip(*PUBLISHED, strict=True), strict=True
    ):
        lines = (f"{cell}\n".replace(".", " .") for cell in column)
        (folder / f"{name}.txt").write_text("".join(lines), encoding="utf-8")
    return folder


@pytest.mark.both_databases
def test_the_target_and_the_audit_count_new_pairs_and_exports_give_either_part(
    sanh, bring, vnpara, tmp_path
):
    assert sanh("import", "pairs", vnpara, "--json").json["base"] == "vnPara"
    assert sanh("audit", "--json").json["n"] == 20
    bring(OWN + PUBLISHED[:2])
    assert sanh("forecast", "--json").json["corpus"]["labelled"] == 10
    assert sanh("audit", "--json").json["n"] == 10
    assert sanh("audit", "--corpus", "VNPARA", "--corpus", "new", "--json").json["n"] == 30

    def corpora(*options):
        sanh("export", "pairs", tmp_path / "out.tsv", *options)
        return read_tsv(tmp_path / "out.tsv").corpus.value_counts().to_dict()

    assert corpora() == {"vnPara": 20, "new": 10}
    assert corpora("--origin", "imported", "--origin", "mined") == corpora()
    assert corpora("--corpus", "new") == {"new": 10}
    assert corpora("--corpus", "vnpara") == {"vnPara": 20}
    assert (
        "vnPara, new"
        in sanh("export", "pairs", tmp_path / "x.tsv", "--corpus", "x", fails=True).stderr
    )
    corpora("--spaced")
    assert all(text.endswith(" .") for text in read_tsv(tmp_path / "out.tsv").sentence1)


def test_the_team_changes_neither_its_labels_nor_its_text_nor_kappa(sanh, bring, workspace):
    bring(PUBLISHED, "label", "--base", "VNPC")
    before = labelled_pairs(workspace)
    opposite = {pair.id: 1 - pair.label for pair in before[:10]}
    people = add_people(workspace, "An", "Bình")
    checked = round_on(workspace, opposite, people)
    for person in people:
        give_labels(workspace, person, opposite)
    report = bring(flipped(PUBLISHED[10:]), "label", "--replace")
    assert (report["conflicts"], report["corrected"]) == (10, 0)
    with pytest.raises(UserError, match="published text"):
        correct_sentence(
            workspace, None, pair=1, sentence=1, text="Câu khác.", everywhere=False, replaces=None
        )
    assert labelled_pairs(workspace) == before
    assert sanh("agreement", "--json").json["overall"]["n"] == 0
    assert sanh("agreement", "--round", checked.name, "--json").json["overall"]["n"] == 10


@pytest.mark.both_databases
def test_an_earlier_import_is_declared_a_base_and_that_can_be_taken_back(sanh, bring, exported):
    first = bring(PUBLISHED[:4])["id"]
    sanh("import", "base", first, "VNPC")
    second = bring([*flipped(PUBLISHED[:1]), *OWN[:1]], "label", "--base", "vnpc", "--replace")[
        "id"
    ]
    assert (exported(), exported("corpus")) == ([0, 0, 1, 0, 1], ["VNPC"] * 5)
    sanh("import", "undo", second)
    assert (exported(), exported("corpus")) == ([1, 0, 1, 0], ["VNPC"] * 4)
    sanh("import", "base", first, "")
    assert exported("corpus") == ["new"] * 4


def test_what_cannot_be_a_base_is_refused_and_vnparas_layout_can_be_ordinary(sanh, vnpara):
    assert "taken" in sanh("import", "pairs", vnpara, "--base", "New", fails=True).stderr
    refused = sanh("import", "pairs", vnpara, "--base", "X", "--label", "", fails=True)
    assert "published labels" in refused.stderr
    assert sanh("import", "pairs", vnpara, "--base", "", "--json").json["base"] is None
    assert sanh("status", "--json").json["new"] == 20


@pytest.mark.slow
def test_a_release_of_the_new_pairs_alone_is_the_whole_of_the_teams_work(sanh, bring, workspace):
    bring(PUBLISHED, "label", "--base", "VNPC")
    bring(OWN)
    sanh("release", "base", "--corpus", "VNPC")
    assert not is_released(workspace)
    sanh("release", "new", "--corpus", "new")
    assert is_released(workspace)


def test_an_export_of_both_parts_brings_the_base_corpus_back(sanh, bring, exported, tmp_path):
    both, corpora = tmp_path / "both.tsv", ["VNPC"] * 20 + ["new"] * 10
    imports = [bring(PUBLISHED, "label", "--base", "VNPC"), bring(OWN)]
    sanh("export", "pairs", both)
    fresh = ("--home", tmp_path / "fresh")
    sanh("import", "pairs", both, *fresh)
    sanh("export", "pairs", tmp_path / "again.tsv", *fresh)
    assert (tmp_path / "again.tsv").read_bytes() == both.read_bytes()
    for done in imports:
        sanh("import", "undo", done["id"])

    for more in (["--dry-run"], []):
        [warning] = sanh("import", "pairs", both, "--json", *more).json["warnings"]
        assert "20 pairs in the base corpus VNPC" in warning
    number = sanh("import", "list", "--json").json["imports"][0]["id"]
    assert exported("corpus") == corpora
    # Any undo makes the base corpora again from the imports that stand.
    sanh("import", "undo", bring(flipped(PUBLISHED))["id"])
    assert (exported("corpus"), exported()) == (corpora, [row[2] for row in ROWS])
    sanh("import", "base", number, "")
    assert exported("corpus") == ["new"] * 30


@pytest.mark.parametrize(
    ("database_kind", "options", "corpora"),
    [
        ("postgresql", (), ["VNPC", "new"]),
        ("sqlite", ("--ignore", "corpus"), ["new", "new"]),
        ("sqlite", ("--base", "All"), ["All", "All"]),
    ],
)
def test_the_column_of_corpora_yields_to_the_options(bring, exported, options, corpora):
    rows = [(*ROWS[0], 1, "imported", "", "VNPC"), (*ROWS[1], 2, "mined", "", "New")]
    bring(rows, "label id origin parent corpus", *options)
    assert exported("corpus") == corpora


def test_annotators_labels_and_unfit_names_make_no_base_corpus(sanh, bring, exported, tmp_path):
    columns = "label annotator id origin parent corpus"
    bring([(*ROWS[0], name, 1, "imported", "", "VNPC") for name in ("An", "Tú")], columns)
    assert exported("corpus") == ["new"]
    header = ("sentence1", "sentence2", *columns.split())
    unfit = write_tsv(tmp_path / "b.tsv", [(*ROWS[1], "", 2, "imported", "", "both")], header)
    assert "line 2: Name the base corpus" in sanh("import", "pairs", unfit, fails=True).stderr
