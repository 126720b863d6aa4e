"""Quality floors for the default models on the public data.

They share a file, and so a process, in which each model is loaded once. Each floor on a count lies
a few pairs under what bfloat16 and 8 bits give.
"""

from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.labelled import mined_pairs, sentences_by_hash
from benchmarks.real_data import vims_articles
from corpus.formats.reading import read_pairs
from corpus.pairs.bands import is_hard_paraphrase
from corpus.relations import label_of
from model.base import labels_of
from model.entailment import inference
from model.entailment.judging import DEFAULT_MODEL
from model.entailment.reader import EntailmentReader
from model.entailment.sample import stable_sample
from model.neural import pretrained
from model.neural.eight_bits import eight_bits_work
from model.neural.hardware import one_thread
from model.scorers import make_scorer
from model.search.findings import hard_paraphrases
from model.search.run import run_search
from model.training.run import fit_scorer
from tests.support.builders import add_pairs
from vietnamese.spelling import word_overlap

pytestmark = pytest.mark.usefixtures("real_data", "real_models")


@pytest.fixture(scope="module", autouse=True)
def _unload_afterwards():
    """Give the models' gigabytes back to the tests that follow."""
    yield
    pretrained._load.cache_clear()
    inference._lean.cache_clear()


@pytest.fixture(scope="module")
def hard_pairs(real_data):
    """38 short model-labelled pairs on which word overlap misleads."""
    return read_pairs(real_data / "hard-pairs" / "dev.tsv").pairs


@pytest.fixture(scope="module")
def short_vnpara(real_data):
    """vnPara's short pairs, which are quick to read, in a fixed order with the classes in turn."""
    pairs = read_pairs(real_data / "vnpara").pairs
    short = [pair for pair in pairs if len(pair.sentence1 + pair.sentence2) < 200]
    return [short[index] for index in stable_sample(short, len(short), seed=0)]


def right(scorer, pairs):
    return int(((scorer.score(pairs) >= 0.5) == labels_of(pairs)).sum())


def read_afresh(pairs, cache):
    """Return the probability of a paraphrase, the two of entailment, and the hidden states."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SANH_CACHE", str(cache))
        verdicts = EntailmentReader(DEFAULT_MODEL).read(pairs)
    return (
        np.array([one.meaning for one in verdicts]),
        np.array([(one.forward, one.backward) for one in verdicts]),
        np.array([np.frombuffer(one.state, np.float16) for one in verdicts], float),
    )


@pytest.fixture(scope="module")
def by_transformers(hard_pairs, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inference, "is_deberta_v3", lambda _config: False)
        return read_afresh(hard_pairs[:6], tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize(
    ("dtype", "bound"),
    [(torch.float32, 0.001), (torch.int8, 0.07), (torch.bfloat16, 0.03)],
    ids=["float32", "int8", "bfloat16"],
)
def test_the_lean_forward_pass_agrees_with_transformers(
    hard_pairs, by_transformers, tmp_path, monkeypatch, dtype, bound
):
    """The bound is on each probability's error, and on the hidden states' relative error."""
    if dtype == torch.int8 and not eight_bits_work():
        pytest.skip("this processor has no 8-bit path")
    monkeypatch.setattr(inference, "has_bfloat16", lambda: dtype == torch.bfloat16)
    monkeypatch.setattr(inference, "eight_bits_work", lambda: dtype == torch.int8)
    meaning, entailed, states = read_afresh(hard_pairs[:6], tmp_path)
    true_meaning, true_entailed, true_states = by_transformers
    assert set(true_meaning >= 0.5) == {False, True}
    assert list(meaning >= 0.5) == list(true_meaning >= 0.5)
    assert meaning == pytest.approx(true_meaning, abs=bound)
    assert entailed == pytest.approx(true_entailed, abs=bound)
    state_error = np.linalg.norm(states - true_states) / np.linalg.norm(true_states)
    assert state_error < bound
    assert dtype == torch.float32 or state_error > 0.001, "it ran in float32"


def test_entail_is_right_where_word_overlap_misleads(hard_pairs):
    """A guard against regressions, and no estimate: these pairs were looked at while fitting."""
    assert right(make_scorer("overlap"), hard_pairs) < 19
    assert right(make_scorer("entail"), hard_pairs) >= 33


def test_entail_is_right_on_vnpara_which_it_was_not_fitted_on(short_vnpara):
    assert right(make_scorer("entail"), short_vnpara[:40]) >= 34


def test_the_search_finds_hard_paraphrases(workspace, monkeypatch):
    """A guard against regressions, and no estimate: the weights were fitted on these labels.

    The candidates are the 516 model-labelled pairs of every third event of ViMs. Of those, 97 are
    hard paraphrases, so 40 readings at random would meet about 8.
    """
    articles = [one for one in vims_articles() if int(one["event"].split("_")[-1]) % 3 == 0]
    rows = mined_pairs(sentences_by_hash(articles))
    ids = add_pairs(workspace, [row[:2] for row in rows], split="train", origin="mined")
    truly_hard = {
        pair_id
        for pair_id, (first, second, relation) in zip(ids, rows, strict=True)
        if is_hard_paraphrase(word_overlap(first, second), label_of(relation))
    }
    read, real_read = [], EntailmentReader.read

    def counting(self, pairs, **options):
        read.extend(pairs)
        return real_read(self, pairs, **options)

    monkeypatch.setattr(EntailmentReader, "read", counting)
    # Its clock counts the readings, so that a slow machine makes as many as a fast one.
    assert run_search(workspace, seconds=40, clock=lambda: len(read)).checked == 40
    found = {one.id for one in hard_paraphrases(workspace, 40)}
    assert len(found & truly_hard) >= 15
    assert len(found & truly_hard) / len(found) >= 0.6


def test_fine_tuning_learns_a_definition_that_holds_for_unseen_pairs(short_vnpara):
    """The labels are reversed, because on the true ones the model is good before it has learnt."""
    pairs = [replace(pair, label=1 - pair.label) for pair in short_vnpara]
    options = {"layers": 1, "epochs": 1, "batch_size": 4, "learning_rate": 0.001}
    with one_thread():
        scorer = fit_scorer("finetuned", pairs[40:72], options=options)
    assert right(scorer, pairs[:24]) >= 19
