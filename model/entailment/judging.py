"""What the entailment model says of pairs: computed once, then read from the cache."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from corpus.compute.cache import cached
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from model.neural.encoding import encoder_input
from model.neural.pretrained import download, fingerprint
from vietnamese.gist import tightened

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)

# A few seconds' work on a laptop, which is how long a cancelled job runs on.
PAIRS_PER_CHUNK = 8
_DIRECTIONS_PER_CHUNK = 32


class Judged(NamedTuple):
    """For each direction, the three classes' probabilities and the state that they come from."""

    probabilities: NDArray[np.float64]
    states: NDArray[np.float64]


def judge_pairs(
    pairs: Sequence[Pair], *, model: str = DEFAULT_MODEL, progress: Progress = no_progress
) -> NDArray[np.float64]:
    """Return probabilities shaped (pairs, 2, 3): sentence 1 as the premise, then sentence 2."""
    download(model, progress)
    texts = model_inputs(pairs, model, progress)
    values = cached(
        f"entailment {fingerprint(model)}",
        ["\t".join(sorted(both)) for both in texts],
        partial(_both_ways, model),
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
) -> Judged:
    """Read each (premise, hypothesis), of which there is at least one, in quick arithmetic."""
    download(model, progress)
    values = cached(
        f"states {fingerprint(model)}",
        ["\t".join(direction) for direction in _as_trained(directions, model, progress)],
        partial(_one_way, model),
        chunk_size=_DIRECTIONS_PER_CHUNK,
        stage=_("Checking entailment"),
        threaded=True,
        progress=progress,
    )
    rows = np.frombuffer(b"".join(values), np.float32).reshape(len(values), -1).astype(np.float64)
    return Judged(softmax(rows[:, :3], axis=-1), rows[:, 3:])


def model_inputs(pairs: Sequence[Pair], model: str, progress: Progress) -> list[tuple[str, str]]:
    """Return each pair's sentences with the spacing that the model saw in training."""
    texts = [(tightened(pair.sentence1), tightened(pair.sentence2)) for pair in pairs]
    return _as_trained(texts, model, progress)


def _as_trained(
    texts: Sequence[tuple[str, str]], model: str, progress: Progress
) -> list[tuple[str, str]]:
    """Segment the words, for a model that is built on PhoBERT."""
    written = encoder_input([text for both in texts for text in both], model, progress=progress)
    return list(zip(written[::2], written[1::2], strict=True))


def _both_ways(model: str, lines: list[str]) -> list[bytes]:
    from model.entailment.inference import load_entailment_model, pair_logits

    tokenizer, network, columns = load_entailment_model(model)
    return [row[:, columns].tobytes() for row in pair_logits(tokenizer, network, _halves(lines))]


def _one_way(model: str, lines: list[str]) -> list[bytes]:
    from model.entailment.inference import load_entailment_model, quick_outputs

    tokenizer, network, columns = load_entailment_model(model)
    logits, states = quick_outputs(tokenizer, network, _halves(lines))
    return [row.tobytes() for row in np.hstack([logits[:, columns], states])]


def _halves(lines: list[str]) -> list[tuple[str, str]]:
    return [(first, second) for first, _tab, second in (line.partition("\t") for line in lines)]
