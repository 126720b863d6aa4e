"""The entailment model's speed on one core in each arithmetic, and how far its verdicts move.

python -m benchmarks.inference
"""

import time
import warnings
from collections.abc import Callable
from copy import deepcopy

import torch
from scipy.special import softmax
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from benchmarks.labelled import labelled_sample
from model.entailment.features import longer_first, word_features
from model.entailment.inference import EntailmentModel
from model.entailment.judging import DEFAULT_MODEL, Judged
from model.entailment.lean_deberta import LeanDeberta
from model.entailment.reader import entailment_features
from model.entailment.weighing import Weights
from model.neural.eight_bits import eight_bits_work
from model.neural.hardware import has_bfloat16
from vietnamese.gist import gist_of

PAIRS = 30


def quantised_by_torch(network) -> LeanDeberta:
    """Put the linear layers into 8 bits in the way that torch documents."""
    network = deepcopy(network)
    lean = LeanDeberta(network, torch.float32)
    with warnings.catch_warnings(action="ignore"):  # that this way is deprecated
        layers = network.deberta.encoder.layer
        quantize_dynamic(layers, {torch.nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
    return lean


def main() -> None:
    torch.set_num_threads(1)
    model = EntailmentModel.load(DEFAULT_MODEL)
    network = model.network
    rows = labelled_sample("tune")[:PAIRS]
    ordered = [longer_first(row["sentence1"], row["sentence2"]) for row in rows]
    gists = [(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
    # One direction at a time, as the search reads them.
    inputs = [model.encode([one]).input_ids for both in gists for one in (both, both[::-1])]

    def stock(ids):
        outputs = network(ids, output_hidden_states=True)
        return outputs.logits, outputs.hidden_states[-1][:, 0]

    ways: dict[str, Callable] = {
        "transformers": stock,
        "Sánh, float32": LeanDeberta(network, torch.float32),
    }
    if eight_bits_work():
        ways["Sánh, 8 bits"] = LeanDeberta(network, torch.int8)
        ways["torch's quantize_dynamic"] = quantised_by_torch(network)
    if has_bfloat16():
        ways["Sánh, bfloat16"] = LeanDeberta(network, torch.bfloat16)
    reference = None
    for name, way in ways.items():
        start = time.process_time()
        with torch.inference_mode():
            outputs = list(map(way, inputs))
        speed = PAIRS / (time.process_time() - start)
        logits, states = (torch.cat(part).numpy() for part in zip(*outputs, strict=True))
        said = softmax(logits[:, model.columns], axis=-1)
        down, up = (Judged(said[side::2], states[side::2]) for side in (0, 1))
        features = word_features(ordered) | entailment_features(up, down)
        scores = Weights().probabilities("both_directions", features, DEFAULT_MODEL).paraphrase
        reference = scores if reference is None else reference
        print(
            f"{name:26}{speed:5.2f} pairs a second, scores off by at most "
            f"{abs(scores - reference).max():.3f}, "
            f"{((scores >= 0.5) != (reference >= 0.5)).sum()} of {PAIRS} verdicts changed",
            flush=True,
        )


if __name__ == "__main__":
    main()
