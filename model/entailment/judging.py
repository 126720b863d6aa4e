"""What the entailment model says of pairs: computed once, then read from the cache."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from corpus.compute.cache import cached
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from model.neural.pretrained import download, fingerprint
from vietnamese.gist import tightened

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)

# A few seconds' work on a laptop, which is how long a cancelled job runs on.
PAIRS_PER_CHUNK = 8
_DIRECTIONS_PER_CHUNK = 32


def judge_pairs(
    pairs: Sequence[Pair], *, model: str = DEFAULT_MODEL, progress: Progress = no_progress
) -> NDArray[np.float64]:
    """Return probabilities shaped (pairs, 2, 3): sentence 1 as the premise, then sentence 2."""
    download(model, progress)
    texts = [model_input(pair) for pair in pairs]
    values = cached(
        f"entailment {fingerprint(model)}",
        ["\t".join(sorted(both)) for both in texts],
        partial(_logits, model, both_ways=True),
        chunk_size=PAIRS_PER_CHUNK,
        stage=_("Checking entailment"),
        threaded=True,
        progress=progress,
    )
    logits = np.frombuffer(b"".join(values), np.float32).reshape(-1, 2, 3).astype(np.float64)
    turned = np.array([first > second for first, second in texts], dtype=bool)
    logits[turned] = logits[turned, ::-1]
    return np.asarray(softmax(logits, axis=-1)) if pairs else logits


def judge_directions(
    directions: Sequence[tuple[str, str]], *, model: str, progress: Progress = no_progress
) -> NDArray[np.float64]:
    """Return the three classes' probabilities for each (premise, hypothesis), computed quickly."""
    download(model, progress)
    values = cached(
        f"directions {fingerprint(model)}",
        ["\t".join(direction) for direction in directions],
        partial(_logits, model, both_ways=False),
        chunk_size=_DIRECTIONS_PER_CHUNK,
        stage=_("Checking entailment"),
        threaded=True,
        progress=progress,
    )
    logits = np.frombuffer(b"".join(values), np.float32).reshape(-1, 3).astype(np.float64)
    return np.asarray(softmax(logits, axis=-1)) if directions else logits


def mutual_entailment(judged: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the weaker direction, so that a sentence that only contains the other scores low."""
    return np.asarray(judged[:, :, ENTAILMENT].min(axis=1))


def model_input(pair: Pair) -> tuple[str, str]:
    """Return the sentences with the spacing that the model saw in training."""
    return tightened(pair.sentence1), tightened(pair.sentence2)


def _logits(model: str, lines: list[str], *, both_ways: bool) -> list[bytes]:
    from model.entailment.inference import load_entailment_model, pair_logits, quick_logits

    tokenizer, network, columns = load_entailment_model(model)
    pairs = [(first, second) for first, _tab, second in (line.partition("\t") for line in lines)]
    logits = (pair_logits if both_ways else quick_logits)(tokenizer, network, pairs)
    return [row[..., columns].tobytes() for row in logits]
