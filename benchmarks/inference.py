"""Ways to run the entailment model on one core, on mined pairs. ONNX needs onnx and onnxruntime.

python -m benchmarks.inference CANDIDATES.tsv
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax

from corpus.compute.parallel import chunked
from corpus.formats.reading import read_pairs
from model.entailment.inference import encode_pairs, load_entailment_model, pair_logits
from model.entailment.judging import DEFAULT_MODEL, model_input
from model.entailment.lean_deberta import LeanDeberta

PAIRS = 24


def main(candidates: Path, scratch: Path) -> None:
    torch.set_num_threads(1)
    tokenizer, network, _columns = load_entailment_model(DEFAULT_MODEL)
    pairs = [model_input(p) for p in random.Random(0).sample(read_pairs(candidates).pairs, PAIRS)]
    by_length = sorted(pairs, key=lambda pair: len("".join(pair)))

    def batched(run: Callable, some: list, size: int) -> dict:
        inputs = (encode_pairs(tokenizer, network, batch) for batch in chunked(some, size))
        with torch.inference_mode():
            logits = np.concatenate([run(one.input_ids, one.attention_mask) for one in inputs])
        return dict(zip(some, logits.reshape(PAIRS, 2, -1), strict=True))

    def stock(ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return network(ids, mask).logits

    lean = LeanDeberta(network, torch.float32)
    pair_logits(tokenizer, network, pairs[:1])
    ways = {
        "transformers": lambda: batched(stock, pairs, 8),
        "sorted by length": lambda: batched(stock, by_length, 8),
        "lean, float32": lambda: batched(lambda ids, _mask: lean(ids), pairs, 1),
        "as shipped": lambda: dict(zip(pairs, pair_logits(tokenizer, network, pairs), strict=True)),
    }
    if find_spec("onnxruntime"):
        exported = onnx_runner(network, encode_pairs(tokenizer, network, pairs[:1]), scratch)
        ways["ONNX Runtime"] = lambda: batched(exported, pairs, 1)
    reference = None
    for name, way in ways.items():
        start, logits = time.process_time(), way()
        speed = PAIRS / (time.process_time() - start)
        found = softmax([logits[pair] for pair in pairs], axis=-1)
        reference = found if reference is None else reference
        print(
            f"{name:18}{speed:5.2f} pairs/s, off by {abs(found - reference).max():.3f}", flush=True
        )


def onnx_runner(network: torch.nn.Module, example: dict, scratch: Path) -> Callable:
    import onnxruntime

    names, path = ["input_ids", "attention_mask"], scratch / "model.onnx"
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    inputs = tuple(example[name] for name in names)
    torch.onnx.export(network, inputs, path, input_names=names, dynamic_axes=axes, dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    return lambda ids, mask: session.run(None, {names[0]: ids.numpy(), names[1]: mask.numpy()})[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
