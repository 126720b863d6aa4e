"""Which model pre-scores: taking over on merit, rolling back, and cancelled training."""

import shutil
from functools import partial

import numpy as np
import pytest

from annotator.operations.base import Call
from annotator.operations.models import train
from annotator.operations.scoring import rollback
from corpus.adjudication.doubts import doubted_pairs
from corpus.errors import UserError
from corpus.records import Pair
from corpus.workspace.backups import back_up
from model.active_settings import ActiveSettings
from model.base import Context
from model.scorers import make_scorer
from model.search.examining import Reading
from model.selection.choose import choose_pairs
from model.training.candidate_scores import count_scored
from model.training.rollback import pre_scorers
from model.training.run import fit_scorer
from model.training.store import active_model, list_models
from tests.model.corpora import (
    add_read,
    catch_up,
    record_reading,
    tag_as_nouns,
    varied_rows,
    with_overlap,
)
from tests.support.builders import add_pairs
from tests.support.tables import write_tsv

pytestmark = pytest.mark.usefixtures("plain_tagger")


def add_labelled(workspace, size, split):
    """The search accepts containment, which the annotators reject."""
    add_read(workspace, size, 0.3, 0.9, "same", split=split, label=1)
    add_read(workspace, size // 2, 0.3, 0.8, "same", split=split, label=0, lengths=0.5)
    add_read(workspace, size // 2, 0.3, 0.05, "different", split=split, label=0)


def test_the_default_model_learns_the_search_s_mistake_and_takes_over_on_enough_dev(workspace):
    ActiveSettings(retrain_every=8).save(workspace)
    add_read(workspace, 10, 0.3, 0.9, "same", label=1)
    assert "at least 3" in catch_up(workspace)["retrain"].result["skipped"]
    assert "retrain" not in catch_up(workspace)

    add_labelled(workspace, 30, "train")
    add_labelled(workspace, 6, "dev")
    [mislabelled] = add_read(workspace, 1, 0.3, 0.99, "same", label=0)
    result = catch_up(workspace)["retrain"].result
    assert (result["took_over"], result["macro_f1"]) == (False, None)
    assert [doubt.pair_id for doubt in doubted_pairs(workspace)] == [mislabelled]

    unread = [add_read(workspace, 30, 0.3, lengths=lengths) for lengths in (1, 0.5)]
    add_labelled(workspace, 4, "dev")
    result = catch_up(workspace)["retrain"].result
    assert (result["model"], result["took_over"], result["macro_f1"]) == ("evidence", True, 1)
    assert result["untrained_macro_f1"] < 0.8
    # Read after they were scored: the model's opinion must follow the readings.
    record_reading(workspace, unread[0] | unread[1], 0.85, "same")
    picks = choose_pairs(workspace, 20, seed=0)
    hard = {pick.pair_id for pick in picks if pick.strategy == "hard-paraphrase"}
    assert len(hard) > 3
    assert hard <= unread[0]

    add_labelled(workspace, 4, "train")
    assert catch_up(workspace)["retrain"].result["took_over"]
    assert active_model(workspace).version == 3


def test_a_model_that_beats_the_one_in_use_but_not_the_search_stays_out(sanh, workspace):
    for split in ("train", "dev"):
        add_read(workspace, 12, 0.3, 0.9, "same", split=split, label=1)
        add_read(workspace, 12, 0.7, 0.05, "both_add", split=split, label=0)
    sanh("score", "--model", "overlap")
    result = sanh("retrain", "--json").json
    assert result["macro_f1"] == result["untrained_macro_f1"] > result["previous_macro_f1"]
    assert not result["took_over"]


def test_a_file_is_read_as_the_search_would_before_its_evidence_is_weighed(
    sanh, workspace, tmp_path, monkeypatch
):
    add_labelled(workspace, 20, "train")
    sanh("train", "--model", "evidence")
    found = [Reading(0.8, 0, 0.05, relation="different"), Reading(0.8, 0, 0.9, relation="same")]
    monkeypatch.setattr("model.search.examining.examine", lambda *_, **__: found)
    data = write_tsv(tmp_path / "a.tsv", [with_overlap(0.3), with_overlap(0.3)])
    refuted, confirmed = sanh("score", data, "--model", "evidence", "--json").json["scores"]
    assert refuted < 0.2 < 0.8 < confirmed


def test_evidence_learns_from_the_hidden_states_of_its_own_reader(tmp_path):
    def evidence(pairs, reader="own"):
        states = (np.full(200, 2 * pair.label - 1, np.float16).tobytes() for pair in pairs)
        return [{"meaning": 0.5, "reader": reader, "state": state} for state in states]

    pairs = [Pair(*with_overlap(0.3), n % 2) for n in range(200)]
    fit_scorer("evidence", pairs, context=Context(evidence=evidence)).save(tmp_path)
    for reader, least, most in (("own", 0.6, 1), ("another", 0, 0.01)):
        scorer = make_scorer("evidence", None, Context(evidence=partial(evidence, reader=reader)))
        scorer.load(tmp_path)
        no, yes = scorer.score(pairs[:2])
        assert least <= abs(yes - no) <= most


def test_relations_are_learnt_and_follow_the_order_of_the_sentences():
    kinds = [(0.5, 1, 1, "same"), (0.5, 0.5, 0, "second_says_more"), (0.1, 1, 0, "different")]

    def made(size, named=True):
        return [
            Pair(*with_overlap(wor, lengths=lengths), label, relation=relation if named else None)
            for wor, lengths, label, relation in kinds * size
        ]

    scorer, new = fit_scorer("evidence", made(20) + made(5, False), context=Context()), made(1)
    assert scorer.relations(new) == [pair.relation for pair in new]
    assert scorer.relations([Pair(new[1].sentence2, new[1].sentence1)]) == ["first_says_more"]
    assert fit_scorer("evidence", made(5, False)).relations(new) is None


def test_evaluation_gives_accuracy_by_relation_and_is_kept_for_the_app(sanh, workspace, tmp_path):
    kinds = [(0.7, "same")] * 3 + [(0.1, "different")] * 3 + [(0.7, "contradiction")]
    lines = ["\t".join([*with_overlap(wor), relation]) for wor, relation in kinds * 6]
    (data := tmp_path / "a.tsv").write_text("\n".join(["sentence1\tsentence2\trelation", *lines]))
    report = sanh("evaluate", data, "--model", "overlap", "--json").json
    found = {name: (one["n"], one["accuracy"]) for name, one in report["relations"].items()}
    assert found == {"same": (18, 1), "contradiction": (6, 0), "different": (18, 1)}
    assert (workspace.home / "evaluations" / f"{report['evaluation']}.json").exists()
    assert "contradiction" in sanh("evaluate", data, "--model", "overlap").stdout
    sanh("train", data, "--model", "evidence")
    named = sanh("score", data, "--model", "evidence", "--json").json["relations"]
    assert named[:6] == [relation for _wor, relation in kinds[:6]]


def test_a_poor_model_is_neither_recommended_nor_put_to_use_by_the_page(sanh, workspace, tmp_path):
    easy = write_tsv(tmp_path / "easy.tsv", varied_rows(30))
    assert "sanh score" in sanh("train", easy, "--model", "overlap").stdout
    add_read(workspace, 8, 0.2, 0.9, "same", label=1)
    add_read(workspace, 8, 0.8, 0.1, "contradiction", label=0)
    advice = sanh("train", easy, "--model", "overlap").stdout
    assert "should not pre-score" in advice
    assert "sanh score" not in advice
    train(Call.on(workspace), {"model": "overlap", "data": easy, "unless_poor": True})
    assert active_model(workspace) is None


def pre_score_with_versions_1_2_1(sanh, workspace):
    add_pairs(workspace, varied_rows(20), split="train")
    for _version in (1, 2):
        sanh("train", "--model", "evidence")
    for version in (1, 2, 1):
        sanh("score", "--model", "evidence", "--version", version)


@pytest.mark.both_databases
def test_rolling_back_undoes_each_change_of_pre_scorer_in_turn(sanh, workspace):
    pre_score_with_versions_1_2_1(sanh, workspace)
    seen = {"change": max(pre_scorers(workspace))}
    assert rollback(Call.on(workspace), seen).version == 2
    with pytest.raises(UserError, match="nothing was rolled back"):
        rollback(Call.on(workspace), seen)
    assert sanh("rollback", "--json").json["version"] == active_model(workspace).version == 1
    assert sanh("rollback", "--json").json["model"] == active_model(workspace).name == "overlap"
    assert "nothing to roll back" in sanh("rollback", fails=True).stderr


def test_rolling_back_never_ends_on_a_model_without_files_or_on_the_same_one(sanh, workspace):
    pre_score_with_versions_1_2_1(sanh, workspace)
    backup = back_up(workspace, occasion="automatic")
    shutil.rmtree(workspace.home / "models" / "evidence-2")
    assert "evidence version 2 are missing" in sanh("rollback", fails=True).stderr
    assert active_model(workspace).version == 1
    sanh("restore", backup)
    assert sanh("rollback", "--json").json["model"] == "overlap"
    assert "nothing to roll back" in sanh("rollback", fails=True).stderr


def test_training_that_is_cancelled_or_runs_again_leaves_no_extra_version(workspace):
    rows = list(varied_rows(24))
    add_pairs(workspace, [*rows[:20], *(row[:2] for row in rows[20:])], split="train")

    def cancel(stage, done, total):
        if stage == "Scoring candidates":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Call.on(workspace, progress=cancel), {"model": "evidence"})
    assert list_models(workspace) == []
    for _attempt in (1, 2):
        assert train(Call.on(workspace), {"model": "evidence"})["scored"] == 4
    assert list_models(workspace) == [active_model(workspace)]


def test_a_sentence_that_the_tagger_fails_on_stops_neither_training_nor_scoring(
    sanh, workspace, monkeypatch
):
    def tag(sentences):
        assert not any("hỏng" in sentence for sentence in sentences)
        return tag_as_nouns(sentences)

    monkeypatch.setattr("corpus.text.tagging._tag", tag)
    add_labelled(workspace, 20, "train")
    bad = [("Câu này hỏng.", "Một câu khác.", 1), ("Câu này hỏng.", "Câu thứ ba.")]
    labelled, candidate = (add_pairs(workspace, [row], split="train")[0] for row in bad)
    add_pairs(workspace, [with_overlap(0.3), with_overlap(0.6)])
    trained = sanh("train", "--model", "svm")
    assert f"failed on 1 pair, such as pair {labelled}," in trained.stderr
    scored = sanh("score", "--model", "svm", "--json").json
    assert f"failed on 1 pair, such as pair {candidate}," in scored["warnings"][-1]
    assert count_scored(workspace, active_model(workspace).id) == 2
