import pandas as pd
import pytest

from model.base import sentences_of
from model.evaluation.metrics import accuracy_gain
from model.scorers.overlap import Overlap
from tests.model.corpora import with_overlap
from tests.support.builders import add_pairs
from tests.support.tables import write_tsv
from vietnamese.spelling import wording_key

BASE = "R&D_1"


def rows(count, yes, no):
    return [(*with_overlap(yes if n % 2 else no), n % 2) for n in range(count)]


@pytest.fixture
def corpora(sanh, workspace, tmp_path):
    """Paraphrases begin at a lower overlap in the base corpus than in the new pairs."""
    base = rows(50, 0.4, 0.1)
    sanh("import", "pairs", write_tsv(tmp_path / "base.tsv", base), "--base", BASE)
    add_pairs(workspace, rows(100, 0.9, 0.6), split="train")
    add_pairs(workspace, rows(10, 0.9, 0.6), split="test")
    return base


def test_each_part_is_trained_on_and_tested_on(sanh, corpora, tmp_path):
    found = sanh("compare", "--model", "overlap", "--out", tmp_path / "out", "--json").json
    cells = {(one["trained_on"], one["tested_on"]): one for one in found["cells"]}
    assert len(cells) == 9
    accuracy = {key: one["accuracy"] for key, one in cells.items()}
    assert accuracy[BASE, BASE] == accuracy["new", "new"] == 1
    assert accuracy[BASE, "new"] == 0.5
    assert {one["n"] for key, one in cells.items() if key[1] == "new"} == {100}
    assert cells["both", "both"]["n"] == 145
    assert all(one["low"] <= one["accuracy"] <= one["high"] for one in cells.values())
    gain = next(one for one in found["gains"] if one["tested_on"] == "new")
    assert gain["gain"] == pytest.approx(accuracy["both", "new"] - 0.5)
    assert [one["new_pairs"] for one in found["curve"]] == [0, 20, 40, 80]
    assert [one["pairs"] for one in found["statistics"]] == [50, 110, 160]

    assert len(pd.read_csv(tmp_path / "out" / "cells.csv")) == 9
    assert r"overlap & R\&D\_1 & 36 & 100.0\%" in (tmp_path / "out" / "tables.tex").read_text(
        "utf-8"
    )
    assert r"| overlap | R\&D\_1 | 36 | 100.0%" in (tmp_path / "out" / "tables.md").read_text(
        "utf-8"
    )


def test_no_model_is_tested_on_a_sentence_that_it_learnt(sanh, workspace, corpora, monkeypatch):
    add_pairs(workspace, [(f"{a}!", f"“{b}”", label) for a, b, label in corpora], split="train")
    learnt, shared, splits = set(), [], set()
    fit, score = Overlap.fit, Overlap.score

    def fitting(self, pairs):
        learnt.clear()
        learnt.update(map(wording_key, sentences_of(pairs)))
        splits.update(pair.split for pair in pairs)
        fit(self, pairs)

    def scoring(self, pairs):
        shared.append(len(learnt.intersection(map(wording_key, sentences_of(pairs)))))
        return score(self, pairs)

    monkeypatch.setattr(Overlap, "fit", fitting)
    monkeypatch.setattr(Overlap, "score", scoring)
    sanh("compare", "--model", "overlap")
    assert shared == [0] * 25
    assert "test" not in splits


def test_models_that_never_differ_on_a_few_pairs_are_not_certainly_equal():
    gain, low, high = accuracy_gain([1, 0] * 10, [1, 0] * 10, [1, 0] * 10, range(20))
    assert (gain, low, high) == pytest.approx((0, -0.161, 0.161), abs=1e-3)


def test_what_cannot_be_compared_is_said(sanh, workspace, tmp_path):
    assert "final label" in sanh("compare", fails=True).stderr
    sanh("import", "pairs", write_tsv(tmp_path / "a.tsv", rows(40, 0.6, 0.1)), "--base", "A")
    add_pairs(workspace, rows(2, 0.9, 0.6), split="train")
    found = sanh("compare", "--model", "overlap", "--model", "phrase-match", "--json").json
    assert found["failed"] == ["phrase-match"]
    assert any("lacks" in warning for warning in found["warnings"])


@pytest.mark.slow
def test_a_card_holds_the_tables_of_compare(sanh, workspace, corpora, plain_tagger, tmp_path):
    sanh("compare", "--out", tmp_path / "out")
    sanh("release", "v1")
    card = (workspace.home / "releases" / "v1" / "README.md").read_text("utf-8")
    lines = (tmp_path / "out" / "tables.md").read_text("utf-8").splitlines()
    svm = [line for line in lines if line.startswith("| svm")]
    assert len(svm) == 9
    assert set(svm) <= set(card.splitlines())
    assert "`siamese` could not be trained" in card
