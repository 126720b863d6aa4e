import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from corpus.records import Pair
from model.entailment.judging import ENTAILMENT, judge_pairs
from model.scorers import make_scorer
from tests.tiny_models import build_tiny_encoder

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


def test_entail_reads_the_right_class_in_each_direction_and_the_weaker_decides(opinionated):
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
    assert scorer.score(PAIRS).tolist() == pytest.approx(list(map(min, expected)), abs=1e-4)
