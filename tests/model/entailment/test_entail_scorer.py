import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from corpus.records import Pair
from corpus.relations import flipped, label_of
from model.entailment.judging import ENTAILMENT, Judged, judge_pairs
from model.entailment.reader import EntailmentReader
from model.scorers import make_scorer
from tests.support.tiny_models import build_tiny_encoder
from vietnamese.gist import gist_of

PAIRS = [Pair("tàu về ga", "ga đón tàu về sớm"), Pair("xe chạy nhanh", "bão tới")]


@pytest.fixture(scope="module")
def opinionated(tmp_path_factory):
    """A tiny model with its classes in an unusual order, and weights large enough to tell inputs apart."""
    labels = ["contradiction", "neutral", "entailment"]
    folder = build_tiny_encoder(tmp_path_factory.mktemp("opinionated"), labels=labels)
    network = AutoModelForSequenceClassification.from_pretrained(folder)
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    network.save_pretrained(folder)
    return folder


def entails(folder, premise, hypothesis):
    network = AutoModelForSequenceClassification.from_pretrained(folder)
    tokens = AutoTokenizer.from_pretrained(folder)(premise, hypothesis, return_tensors="pt")
    return network(**tokens).logits.softmax(-1)[0, 2].item()


def test_a_model_stored_without_weights_gets_the_shipped_ones(opinionated, tmp_path):
    expected = [
        [
            entails(opinionated, p.sentence1, p.sentence2),
            entails(opinionated, p.sentence2, p.sentence1),
        ]
        for p in PAIRS
    ]
    assert all(abs(forward - backward) > 1e-3 for forward, backward in expected)
    judged = judge_pairs(PAIRS, model=opinionated)[:, :, ENTAILMENT]
    assert judged.tolist() == [pytest.approx(both, abs=1e-4) for both in expected]
    scorer = make_scorer("entail", {"entailment_model": opinionated})
    fresh = scorer.score(PAIRS).tolist()
    scorer.load(tmp_path)
    assert scorer.score(PAIRS).tolist() == fresh


def test_the_reader_keeps_each_direction_with_its_premise(opinionated):
    pair = Pair("Tàu về ga.", "Ga đón tàu về sớm.")
    [verdict] = EntailmentReader(opinionated).read([pair])
    both = [
        entails(opinionated, pair.sentence1, pair.sentence2),
        entails(opinionated, pair.sentence2, pair.sentence1),
    ]
    assert [verdict.forward, verdict.backward] == pytest.approx(both, abs=1e-4)


YES, MAYBE, NEVER = [0.99, 0.005, 0.005], [0.6, 0.39, 0.01], [0.002, 0.01, 0.988]
BRIDGE = "Cây cầu mới đã thông xe sáng nay."
# What an entailment model says with BRIDGE as the premise, and then as the hypothesis.
CASES = {
    "Sáng nay cây cầu mới được thông xe.": ("same", YES, YES),
    "Ông Khoa cho biết cây cầu mới thông xe vào sáng nay.": ("nearly_same", YES, YES),
    "Cây cầu mới đã thông xe sáng nay, giúp 300 hộ dân không còn phải đi phà qua sông Hậu.": (
        "second_says_more",
        MAYBE,
        YES,
    ),
    "Cây cầu mới chưa thông xe sáng nay.": ("contradiction", NEVER, NEVER),
}


@pytest.fixture
def asked(monkeypatch):
    """Stand in for the entailment model, and list the directions that it is asked."""
    said, directions = {}, []
    for sentence, (_relation, there, back) in CASES.items():
        said[BRIDGE, gist_of(sentence).text], said[gist_of(sentence).text, BRIDGE] = there, back

    def judge(some, **_options):
        directions.extend(some)
        return Judged(np.array([said[one] for one in some]), np.zeros((len(some), 4)))

    monkeypatch.setattr("model.entailment.reader.judge_directions", judge)
    return directions


def test_entail_names_the_relation_in_the_pairs_order_and_keeps_its_weights(asked, tmp_path):
    scorer = make_scorer("entail", {"entailment_model": "any"})
    expected = [case[0] for case in CASES.values()]
    pairs, turned = [Pair(BRIDGE, s) for s in CASES], [Pair(s, BRIDGE) for s in CASES]
    assert scorer.relations(pairs) == expected
    assert scorer.relations(turned) == [flipped(relation) for relation in expected]
    scores = scorer.score(pairs).tolist()
    assert [score >= 0.5 for score in scores] == [label_of(relation) for relation in expected]
    scorer.save(tmp_path)
    (loaded := make_scorer("entail", {"entailment_model": "any"})).load(tmp_path)
    assert loaded.score(turned).tolist() == scores


def test_a_pair_that_fails_the_less_likely_direction_is_not_read_the_other_way(asked):
    verdicts = EntailmentReader("any").read([Pair(BRIDGE, s) for s in CASES], thoroughly=False)
    assert [verdict.relation for verdict in verdicts] == [case[0] for case in CASES.values()]
    both_ways = [None not in (verdict.forward, verdict.backward) for verdict in verdicts]
    # Whether the doubtful third pair is worth a second direction depends on the fitted weights.
    assert (both_ways[:2], both_ways[3]) == ([True, True], False)
    assert len(asked) == len(CASES) + sum(both_ways)
