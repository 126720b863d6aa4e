"""The SVM and the Siamese model: trained by every retraining, and scoring every candidate."""

import pytest
from sqlalchemy import func, select

from annotator.operations.base import Call
from annotator.operations.scoring import score
from corpus.records import Pair
from db.tables.models import scores
from model.evaluation.cross_validation import Plan, majority_scores
from model.search.settings import SearchSettings
from model.training import candidate_scores
from model.training.merit import objection
from model.training.store import active_model, list_models
from tests.model.corpora import add_read, catch_up, varied_rows, write_folds
from tests.support.builders import add_pairs
from tests.support.tables import read_tsv, write_tsv


@pytest.fixture
def base(sanh, workspace, tmp_path):
    sanh("import", "pairs", write_tsv(tmp_path / "base.tsv", varied_rows(110)), "--base", "Gốc")


def scored_by_both(sanh, tmp_path):
    sanh("export", "candidates", tmp_path / "candidates.tsv")
    found = read_tsv(tmp_path / "candidates.tsv")
    return set(found.id[(found.svm_score != "") & (found.siamese_score != "")])


def test_a_base_corpus_gives_both_scores_before_any_round_and_no_pre_scorer(
    sanh, workspace, base, tiny_encoder, tmp_path
):
    SearchSettings(encoder=tiny_encoder).save(workspace)
    candidates = add_read(workspace, 5, 0.3)
    result = catch_up(workspace)["retrain"].result
    catch_up(workspace)
    assert [one["model"] for one in result["models"]] == ["evidence", "svm", "siamese"]
    assert any("identical words only" in warning for warning in result["warnings"])
    assert (result["dev_pairs"], active_model(workspace)) == (0, None)
    assert scored_by_both(sanh, tmp_path) == candidates
    assert all("not measured on your new" in objection(m.metrics) for m in list_models(workspace))

    candidates |= add_read(workspace, 2, 0.5)
    assert catch_up(workspace)["score"].result["scored"] == 4
    assert scored_by_both(sanh, tmp_path) == candidates


@pytest.mark.slow
def test_retraining_uses_the_exported_folds_and_judges_on_new_dev_pairs(
    sanh, workspace, base, plain_tagger, tmp_path
):
    for split in ("train", "dev", "test"):
        add_read(workspace, 12, 0.3, 0.2, "different", split=split, label=1)
        add_read(workspace, 12, 0.3, 0.2, "different", split=split, label=0, lengths=0.4)
    add_read(workspace, 3, 0.3)
    result = sanh("retrain", "--json").json
    assert (result["dev_pairs"], result["took_over"]) == (24, True)
    assert result["macro_f1"] == max(one["macro_f1"] for one in result["models"])
    assert "siamese was not trained" in result["warnings"][0]

    sanh("export", "folds", tmp_path / "folds")
    by_hand = sanh("train", tmp_path / "folds", "--json").json
    retrained = next(m for m in list_models(workspace) if (m.name, m.version) == ("svm", 1))
    assert retrained.data_hash == by_hand["data_hash"]
    assert retrained.metrics["trained_on"] == by_hand["metrics"]["trained_on"]
    assert "unproven" not in by_hand["metrics"]
    for figure in ("n", "accuracy", "f1"):
        found = (one["cross_validation"][figure] for one in (retrained.metrics, by_hand["metrics"]))
        assert len(set(found)) == 1
    assert (
        retrained.metrics["trained_on"]["new"]
        == retrained.metrics["cross_validation_new"]["n"]
        == 48
    )

    for _again in range(3):
        sanh("retrain")
    with workspace.read() as connection:
        assert connection.scalar(select(func.count()).select_from(scores)) <= 3 * 3


def test_the_next_candidates_are_scored_first_and_the_bar_counts_the_rest(
    sanh, workspace, monkeypatch
):
    monkeypatch.setattr(candidate_scores, "NEXT_PAIRS", 3)
    add_pairs(workspace, varied_rows(20), split="train")
    add_read(workspace, 6, 0.6)
    found = add_read(workspace, 3, 0.2, 0.9, "same")
    sanh("train", "--model", "evidence")
    seen = []

    def watch(stage, done, total):
        with workspace.read() as connection:
            seen.append((total, set(connection.scalars(select(scores.c.pair_id)))))

    assert score(Call.on(workspace, progress=watch), {"model": "evidence"})["scored"] == 9
    assert seen[-1] == (6, found)


def test_a_slow_model_is_judged_by_its_test_figure():
    poor = {"n": 40, "paraphrases": 20, "f1": 0.3, "macro_f1": 0.4}
    assert "only 30%" in objection({"test": poor})
    assert "only 30%" in objection({"test": poor | {"f1": 0.9}, "test_new": poor})


def test_training_on_leaking_folds_says_so(sanh, workspace, tmp_path):
    rows = list(varied_rows(30))
    write_folds(tmp_path / "folds", [(rows, rows[:10]), (rows, rows[10:20])])
    # One of its pairs is reserved here, which must not cost the file its folds.
    add_pairs(workspace, rows[:1], split="test")
    trained = sanh("train", tmp_path / "folds", "--model", "overlap", "--json").json["metrics"]
    assert any("These folds leak" in warning for warning in trained["warnings"])
    assert trained["cross_validation"]["tested_on"] == {"folds": 19}


def test_the_majority_baseline_keeps_one_class():
    yes, no = Pair("a", "b", 1), Pair("c", "d", 0)
    plan = Plan([([yes, yes, no], [no]), ([no, no, yes], [yes])], "given", [])
    assert len(set(majority_scores(plan))) == 1
