"""The entailment model's outputs for texts: computed once, then read from the cache."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy  # which loads a part only when it is used
from numpy.typing import NDArray

from corpus.compute.cache import cached
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from model.neural.downloads import download, fingerprint
from model.neural.encoding import encoder_input
from vietnamese.gist import tightened

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
# A few seconds' work on a laptop, which is how long a cancelled job runs on.
_DIRECTIONS_PER_CHUNK = 32

# A premise and a hypothesis.
Direction = tuple[str, str]


class Judged(NamedTuple):
    """For each direction, the three classes' probabilities and the hidden state behind them."""

    probabilities: NDArray[np.float64]
    states: NDArray[np.float64]


def judge_directions(
    directions: Sequence[Direction],
    *,
    model: str,
    allow_eight_bits: bool = True,
    progress: Progress = no_progress,
) -> Judged:
    """Run the model on each direction, of which there must be at least one."""
    download(model, progress)
    values = cached(
        f"states {fingerprint(model)}" + ("" if allow_eight_bits else " in floats"),
        ["\t".join(direction) for direction in model_inputs(directions, model, progress)],
        partial(_run, model, allow_eight_bits),
        chunk_size=_DIRECTIONS_PER_CHUNK,
        stage=_("Checking entailment"),
        threaded=True,
        progress=progress,
    )
    rows = np.frombuffer(b"".join(values), np.float32).reshape(len(values), -1).astype(np.float64)
    return Judged(scipy.special.softmax(rows[:, :3], axis=-1), rows[:, 3:])


def judge_pairs(
    pairs: Sequence[Pair], *, model: str, progress: Progress = no_progress
) -> NDArray[np.float64]:
    """Return probabilities shaped (pairs, 2, 3): sentence 1 as the premise, then sentence 2."""
    directions = both_directions(pairs)
    judged = judge_directions(directions, model=model, allow_eight_bits=False, progress=progress)
    return judged.probabilities.reshape(len(pairs), 2, 3)


def both_directions(pairs: Iterable[Pair]) -> list[Direction]:
    """List each pair and then its reverse, with the spacing that the model saw in training."""
    texts = ((tightened(pair.sentence1), tightened(pair.sentence2)) for pair in pairs)
    return [one for first, second in texts for one in ((first, second), (second, first))]


def model_inputs(
    directions: Sequence[Direction], model: str, progress: Progress
) -> list[Direction]:
    """Write the texts as the model needs them: one built on PhoBERT reads segmented words."""
    texts = encoder_input([text for both in directions for text in both], model, progress=progress)
    return list(zip(texts[::2], texts[1::2], strict=True))


def _run(model: str, allow_eight_bits: bool, lines: list[str]) -> list[bytes]:
    from model.entailment.inference import EntailmentModel

    parts = (line.partition("\t") for line in lines)
    directions = [(premise, hypothesis) for premise, _tab, hypothesis in parts]
    outputs = EntailmentModel.load(model).run(directions, allow_eight_bits=allow_eight_bits)
    return [row.tobytes() for row in np.hstack(outputs)]
