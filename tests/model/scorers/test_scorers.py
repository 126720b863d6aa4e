"""Every model, trained and evaluated on small data through the command line."""

import json
import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sklearn.metrics import f1_score, precision_score, recall_score

from corpus.formats.reading import read_pairs
from corpus.records import Pair
from db.tables.models import models
from model.base import sentences_of
from model.entailment.judging import ENTAILMENT, judge_pairs
from model.evaluation.metrics import mcnemar, measure
from model.features.wordnet import Lexicon
from model.neural.encoding import ENCODERS, feature_vectors
from model.scorers import SCORERS, make_scorer
from model.scorers.overlap import Overlap
from model.training.run import fit_scorer
from model.training.store import list_models
from tests.conftest import ROOT
from tests.model.corpora import varied_rows, write_folds
from tests.support.builders import add_pairs, numbered_rows
from tests.support.tables import read_tsv, write_tsv
from tests.support.tiny_models import build_tiny_phobert

# These need an entailment model that knows something, so their floors are in test_real_models.py.
UNINFORMED = {"entail", "finetuned"}
# `llm` needs a server, and is tested in tests/model/llm.
LOCAL = [name for name in SCORERS if name != "llm"]
SCORE_AGAIN = """
import sys
from contextlib import suppress
from annotator.cli.main import main
for model in sys.argv[3:]:
    with suppress(SystemExit):
        main(["--home", sys.argv[1], "score", sys.argv[2], "--json", "--model", model])
"""


@pytest.fixture
def settings(tiny_encoder, tiny_entailment):
    encoder, entailment = f"encoder={tiny_encoder}", f"entailment_model={tiny_entailment}"
    chosen = {
        "encoder": [encoder, "epochs=30"],
        "siamese": [encoder, "epochs=30"],
        "siamese-lstm": ["epochs=20"],
        "entail": [entailment],
        "ensemble": [encoder, entailment, "contrasts=10"],
        "finetuned": [entailment, "epochs=1", "layers=1"],
    }
    return lambda name: [f"--set={setting}" for setting in chosen.get(name, [])]


@pytest.fixture
def small_lexicon(monkeypatch):
    for module in ("siamese", "phrase_match"):
        monkeypatch.setattr(
            f"model.scorers.{module}.load_lexicon",
            lambda *_: Lexicon({"chợ": {"x": 0}, "ga": {"x": 1}, "cảng": {"x": 0}}),
        )


@pytest.mark.parametrize("name", LOCAL)
def test_every_model_is_evaluated_trained_and_scores_either_way_round(
    sanh, name, settings, small_corpus, small_lexicon, tmp_path
):
    report = sanh(
        "evaluate", small_corpus, "--model", name, "--folds", 2, "--json", *settings(name)
    ).json
    assert report["n"] == 40
    assert report["baselines"]["majority"]["accuracy"] <= 0.5
    assert name in UNINFORMED or report["accuracy"] >= 0.7
    assert (
        sanh("train", small_corpus, "--model", name, "--json", *settings(name)).json["version"] == 1
    )
    rows = [row[:2] for row in varied_rows(44)][40:]
    both_ways = write_tsv(tmp_path / "a.tsv", rows + [row[::-1] for row in rows])
    scores = sanh("score", both_ways, "--model", name, "--json").json["scores"]
    assert scores[:4] == pytest.approx(scores[4:], abs=1e-6)
    assert all(0 <= score <= 1 for score in scores)
    assert name in UNINFORMED or scores[0] > 0.5 > scores[1]


def test_fine_tuning_starts_from_entailment_and_learns_the_labels_it_is_given(tiny_entailment):
    pairs = [Pair(*row) for row in varied_rows(6)]
    options = {"entailment_model": tiny_entailment}
    unmoved = fit_scorer("finetuned", pairs, options=options | {"learning_rate": 1e-12})
    entail = judge_pairs(pairs, model=str(tiny_entailment))[:, :, ENTAILMENT].min(axis=1)
    assert unmoved.score(pairs) == pytest.approx(entail, abs=1e-4)
    for taught in (pairs, [replace(pair, label=1 - pair.label) for pair in pairs]):
        learning = options | {"learning_rate": 0.01, "epochs": 40}
        scores = fit_scorer("finetuned", taught, options=learning).score(pairs)
        assert list(scores >= 0.5) == [pair.label == 1 for pair in taught]


def test_stored_models_get_the_settings_under_which_they_were_trained(workspace):
    row = {"version": 1, "data_hash": "", "seed": 0, "metrics": {}, "created_at": 0}
    stored = {"phrase-match": {}, "siamese": {"synonyms": 0.5}, "svm": {}}
    with workspace.write() as connection:
        connection.execute(
            models.insert(), [row | {"name": n, "settings": stored[n]} for n in stored]
        )
        with Operations.context(MigrationContext.configure(connection)):
            [path] = (ROOT / "db" / "migrations" / "versions").glob("*_model_settings.py")
            runpy.run_path(str(path))["upgrade"]()
    assert {one.name: one.settings for one in list_models(workspace)} == {
        "phrase-match": {"synonyms": 1},
        "siamese": {"synonyms": 0.5, "lexicon": "full", "gist": False},
        "svm": {},
    }


def test_stored_models_give_the_same_scores_in_a_new_process(
    sanh, workspace, settings, small_corpus, monkeypatch
):
    from model.training import run as training

    fitted, fit = [], training.fit_scorer
    monkeypatch.setattr(
        training, "fit_scorer", lambda *a, **k: fitted.append(fit(*a, **k)) or fitted[-1]
    )
    pairs, expected = read_pairs(small_corpus).pairs, []
    names = [name for name in LOCAL if name != "phrase-match"]
    for name in names:
        sanh(
            "train",
            small_corpus,
            "--model",
            name,
            *settings(name),
            *["--set=semantic=no"] * (name == "siamese"),
        )
        expected.append(fitted[-1].score(pairs))
    lines = subprocess.check_output(
        [sys.executable, "-P", "-c", SCORE_AGAIN, workspace.home, small_corpus, *names]
    )
    np.testing.assert_allclose(
        [json.loads(line)["scores"] for line in lines.splitlines()], expected, atol=1e-6
    )
    assert {path.suffix for path in (workspace.home / "models").rglob("*.*")} <= {
        ".skops",
        ".safetensors",
        ".json",
        ".tsv",
    }


@pytest.mark.parametrize(
    "setting", ["features=no", "semantic=no", "pos=no", "pooling=cls", "layer=-1", "network=paper"]
)
def test_the_siamese_networks_parts_can_be_chosen(
    sanh, workspace, settings, small_corpus, small_lexicon, setting
):
    scores = []
    for more in ([], ["--set", setting]):
        sanh(
            "train",
            small_corpus,
            "--model",
            "siamese",
            *settings("siamese"),
            "--set=epochs=1",
            *more,
        )
        scores.append(sanh("score", small_corpus, "--model", "siamese", "--json").json["scores"])
    assert scores[0] != scores[1]


def test_the_lstm_takes_a_word2vec_file(sanh, small_corpus, tmp_path):
    (tmp_path / "w.vec").write_text("2 3\ntàu 1 0 0\ncà_phê 0 1 0\n", encoding="utf-8")
    options = [
        "--model",
        "siamese-lstm",
        "--set",
        "epochs=1",
        "--set",
        f"vectors={tmp_path / 'w.vec'}",
    ]
    sanh("train", small_corpus, *options)
    (tmp_path / "w.vec").write_text("not vectors")
    assert (
        len(sanh("score", small_corpus, "--model", "siamese-lstm", "--json").json["scores"]) == 40
    )
    assert "w.vec" in sanh("train", small_corpus, *options, fails=True).stderr


def test_phobert_gets_segmented_words_and_at_most_256_tokens(tmp_path, monkeypatch):
    from transformers import PhobertTokenizer

    seen, tokenize = [], PhobertTokenizer._tokenize
    monkeypatch.setattr(
        PhobertTokenizer, "_tokenize", lambda self, text: seen.append(text) or tokenize(self, text)
    )
    vectors = feature_vectors(
        ["giáo viên đi làm", "dài " * 400],
        encoder=build_tiny_phobert(tmp_path),
        layer=-2,
        pooling="mean",
    )
    assert np.isfinite(vectors).all()
    assert any("giáo_viên" in text for text in seen)

    classes = ("entailment", "neutral", "contradiction")
    model = build_tiny_phobert(tmp_path / "nli", labels=classes)
    pairs = [Pair("Giáo viên đi làm.", "Học sinh đến trường.", 1)]
    for name in ("entail", "finetuned"):
        seen.clear()
        scorer = make_scorer(name, {"entailment_model": model})
        scorer.fit(pairs)
        scorer.score(pairs)
        assert {text.split()[0] for text in seen} == {"Giáo_viên", "Học_sinh"}


@pytest.mark.parametrize(
    ("rows", "arguments", "cause"),
    [
        (list(numbered_rows(4, labelled=True)), [], "at least 3"),
        (list(numbered_rows(40, labelled=True))[::2], [], "at least 3"),
        (None, ["--model", "siamese", "--set", "lexicon=wordnet"], "sanh resources"),
        (None, ["--model", "svn"], "svm"),
        (None, ["--set", "views=colours"], "views"),
    ],
)
def test_training_says_what_is_missing(sanh, small_corpus, tmp_path, rows, arguments, cause):
    data = write_tsv(tmp_path / "few.tsv", rows) if rows else small_corpus
    assert cause in sanh("train", data, *arguments, fails=True).stderr


@pytest.mark.both_databases
def test_training_leaves_the_test_groups_alone_and_scores_replace_overlap(
    sanh, workspace, tmp_path
):
    rows = list(numbered_rows(40, labelled=True))
    add_pairs(workspace, rows[:20], split="train")
    add_pairs(workspace, [(a, b, 1 - label) for a, b, label in rows[20:34]], split="test")
    add_pairs(workspace, [row[:2] for row in rows[34:]])
    sanh("export", "candidates", tmp_path / "before.tsv")
    sanh("train", "--model", "svm")
    assert sanh("score", "--model", "svm", "--json").json["scored"] == 6
    sanh("export", "candidates", tmp_path / "after.tsv")
    before, after = read_tsv(tmp_path / "before.tsv"), read_tsv(tmp_path / "after.tsv")
    assert list(before.score) == list(before.wor) != list(after.score)
    [stored] = list_models(workspace)
    assert (stored.metrics["pairs"], stored.metrics["test"]["accuracy"]) == (20, 0)


@pytest.mark.parametrize(("grouping", "leaks"), [("topic", False), ("random", True)])
def test_folds_leak_only_on_request(sanh, tmp_path, monkeypatch, grouping, leaks):
    rows = list(numbered_rows(40, labelled=True))
    data = write_tsv(
        tmp_path / "a.tsv",
        rows + [(a[0], b[1], 0) for a, b in zip(rows[::2], rows[1::2], strict=True)],
    )
    fitted, shared, fit, score = set(), set(), Overlap.fit, Overlap.score

    def note_fit(self, pairs):
        fit(self, pairs)
        fitted.clear()
        fitted.update(sentences_of(pairs))

    monkeypatch.setattr(Overlap, "fit", note_fit)
    monkeypatch.setattr(
        Overlap,
        "score",
        lambda self, pairs: shared.update(fitted & {*sentences_of(pairs)}) or score(self, pairs),
    )
    sanh("evaluate", data, "--model", "overlap", "--grouping", grouping)
    assert bool(shared) == leaks


def test_metrics_match_scikit_learn_and_mcnemar_a_binomial_test():
    labels, scores = np.random.default_rng(0).random((2, 200))
    labels = (labels > 0.7).astype(int)
    found, said = measure(labels, scores), scores >= 0.5
    expected = [score(labels, said) for score in (precision_score, recall_score, f1_score)]
    assert [found.precision, found.recall, found.f1] == pytest.approx(expected)
    assert found.macro_f1 == pytest.approx(f1_score(labels, said, average="macro"))
    assert mcnemar([1] * 6, [1] * 5 + [0], [0] * 5 + [1])["p"] == pytest.approx(2 * 7 / 64)


def test_reproduce_writes_both_papers_tables_and_figures(
    sanh, small_lexicon, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setitem(ENCODERS, "mbert", tiny_encoder)
    out, rows = tmp_path / "papers", list(varied_rows(40))
    folds = write_folds(tmp_path / "folds", [(rows[:20], rows[20:]), (rows[20:], rows[:20])])
    sanh("reproduce", folds, "--out", out, "--encoder", "mbert", "--set", "epochs=2")
    report = (out / "report.md").read_text(encoding="utf-8")
    expected = [
        *(f"Table {n}" for n in ("I", "II", "III", "IV", "VII")),
        *(f"Figure {n}" for n in range(4, 8)),
        "94.27",
    ]
    assert [part for part in expected if part not in report] == []
    assert list(out.glob("*.png"))


def test_the_svm_reaches_97_percent_on_vnpara(sanh, real_data):
    outcome = sanh("evaluate", real_data / "vnpara", "--model", "svm", "--json")
    assert outcome.json["n"] == 3083
    assert outcome.json["accuracy"] >= 0.97
    assert "line 62" in outcome.stderr
