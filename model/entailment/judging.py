"""What the entailment model says of pairs: computed once, then read from the cache."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from corpus.compute.cache import cached
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from corpus.text.spelling import display_text
from model.neural.pretrained import fingerprint

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)

# A few seconds' work on a laptop, which is how long a cancelled job runs on.
PAIRS_PER_CHUNK = 8
_LOOSE_MARK = re.compile(r" (?=[,.;:!?%)”])|(?<=[(“]) ")


def judge_pairs(
    pairs: Sequence[Pair], *, model: str = DEFAULT_MODEL, progress: Progress = no_progress
) -> NDArray[np.float64]:
    """Probabilities shaped (pairs, 2, 3): sentence 1 as the premise, then sentence 2."""
    texts = [model_input(pair) for pair in pairs]
    values = cached(
        f"entailment {fingerprint(model)}",
        ["\t".join(sorted(both)) for both in texts],
        partial(_logits, model),
        chunk_size=PAIRS_PER_CHUNK,
        stage=_("Checking entailment"),
        threaded=True,
        progress=progress,
    )
    logits = np.frombuffer(b"".join(values), np.float32).reshape(-1, 2, 3).astype(np.float64)
    turned = np.array([first > second for first, second in texts], dtype=bool)
    logits[turned] = logits[turned, ::-1]
    return np.asarray(softmax(logits, axis=-1)) if pairs else logits


def mutual_entailment(judged: NDArray[np.float64]) -> NDArray[np.float64]:
    """The weaker direction decides, so a sentence that only contains the other scores low."""
    return np.asarray(judged[:, :, ENTAILMENT].min(axis=1))


def model_input(pair: Pair) -> tuple[str, str]:
    """Tokenised corpora put spaces around punctuation, which the model never saw in training."""
    first, second = (_LOOSE_MARK.sub("", display_text(s)) for s in (pair.sentence1, pair.sentence2))
    return first, second


def _logits(model: str, lines: list[str]) -> list[bytes]:
    from model.entailment.inference import load_entailment_model, pair_logits

    tokenizer, network, columns = load_entailment_model(model)
    pairs = [(first, second) for first, _tab, second in (line.partition("\t") for line in lines)]
    return [row[:, columns].tobytes() for row in pair_logits(tokenizer, network, pairs)]
