"""The entailment model's speed on one core in each arithmetic, and how far its verdicts move.

python -m benchmarks.inference
"""

import time
from collections.abc import Callable

import torch
from scipy.special import softmax

from benchmarks.labelled import labelled_sample
from model.entailment.features import longer_first, word_features
from model.entailment.inference import encode_pairs, load_entailment_model
from model.entailment.judging import DEFAULT_MODEL, Judged
from model.entailment.lean_deberta import LeanDeberta
from model.entailment.reader import entailment_features
from model.entailment.weighing import Weights
from model.neural.eight_bits import eight_bits_work
from model.neural.pretrained import has_bfloat16
from vietnamese.gist import gist_of

PAIRS = 30


def main() -> None:
    torch.set_num_threads(1)
    tokenizer, network, columns = load_entailment_model(DEFAULT_MODEL)
    rows = labelled_sample("tune")[:PAIRS]
    ordered = [longer_first(row["sentence1"], row["sentence2"]) for row in rows]
    gists = [(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
    inputs = [encode_pairs(tokenizer, network, [both]).input_ids for both in gists]

    def stock(ids):
        outputs = network(ids, output_hidden_states=True)
        return outputs.logits, outputs.hidden_states[-1][:, 0]

    ways: dict[str, Callable] = {
        "transformers": stock,
        "Sánh, float32": LeanDeberta(network, torch.float32),
    }
    if eight_bits_work():
        ways["Sánh, 8 bits"] = LeanDeberta(network, torch.int8)
    if has_bfloat16():
        ways["Sánh, bfloat16"] = LeanDeberta(network, torch.bfloat16)
    reference = None
    for name, way in ways.items():
        start = time.process_time()
        with torch.inference_mode():
            # One direction at a time, as the search reads them.
            outputs = [way(one[None]) for ids in inputs for one in ids]
        speed = PAIRS / (time.process_time() - start)
        logits, states = (torch.cat(part).numpy() for part in zip(*outputs, strict=True))
        said = softmax(logits[:, columns], axis=-1)
        down, up = (Judged(said[side::2], states[side::2]) for side in (0, 1))
        features = word_features(ordered) | entailment_features(up, down)
        scores = Weights().probabilities("both_directions", features, DEFAULT_MODEL).paraphrase
        reference = scores if reference is None else reference
        print(
            f"{name:16}{speed:5.2f} pairs a second, scores off by at most "
            f"{abs(scores - reference).max():.3f}, "
            f"{((scores >= 0.5) != (reference >= 0.5)).sum()} of {PAIRS} verdicts changed",
            flush=True,
        )


if __name__ == "__main__":
    main()
