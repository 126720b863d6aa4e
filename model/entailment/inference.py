"""Running a sentence-pair classifier in both directions. Imports torch."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.language import _
from model.entailment.lean_deberta import LeanDeberta, fits
from model.neural.eight_bits import eight_bits_work
from model.neural.pretrained import has_bfloat16, load_pretrained

CLASSES = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 512
_DIRECTIONS_PER_BATCH = 32
# The logits, and the last hidden state of the first token.
Outputs = tuple[torch.Tensor, torch.Tensor]


def load_entailment_model(name: str) -> tuple[Any, Any, list[int]]:
    """Return the tokenizer, the network, and where each of `CLASSES` is among its outputs."""
    tokenizer, network = load_pretrained(AutoModelForSequenceClassification, name)
    columns = {str(label).lower(): int(index) for index, label in network.config.id2label.items()}
    if set(columns) != set(CLASSES):
        raise UserError(
            _(
                "{name} is not an entailment model: its classes are {classes}. Choose one that "
                "tells entailment, neutral and contradiction apart.",
                name=name,
                classes=", ".join(columns),
            )
        )
    return tokenizer, network, [columns[label] for label in CLASSES]


def encode_pairs(tokenizer: Any, network: Any, pairs: Sequence[tuple[str, str]]) -> Any:
    """Make one batch, in which each pair is followed by its reverse."""
    return _encode(tokenizer, network, [one for pair in pairs for one in (pair, pair[::-1])])


def pair_logits(
    tokenizer: Any, network: Any, pairs: Sequence[tuple[str, str]]
) -> NDArray[np.float32]:
    """Read both directions at full precision. The shape is (pairs, directions, classes)."""
    if _runs_lean(network):
        lean = _lean(network, torch.bfloat16 if has_bfloat16() else torch.float32)
        with torch.inference_mode():
            outputs = [lean(encode_pairs(tokenizer, network, [pair]).input_ids) for pair in pairs]
    else:
        outputs = _in_batches(tokenizer, network, [one for p in pairs for one in (p, p[::-1])])
    return _joined(outputs)[0].reshape(len(pairs), 2, -1)


def quick_outputs(
    tokenizer: Any, network: Any, directions: Sequence[tuple[str, str]]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the logits and the state for each (premise, hypothesis), as quickly as can be."""
    if not _runs_lean(network):
        return _joined(_in_batches(tokenizer, network, directions))
    eight_bits = torch.int8 if eight_bits_work() else torch.float32
    lean = _lean(network, torch.bfloat16 if has_bfloat16() else eight_bits)
    inputs = [_encode(tokenizer, network, [one]).input_ids for one in directions]
    # A core for each pair: the products are too small for several cores to share one well.
    cores = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return _joined(list(pool.map(torch.inference_mode()(lean.__call__), inputs)))
    finally:
        torch.set_num_threads(cores)


def _encode(tokenizer: Any, network: Any, directions: Sequence[tuple[str, str]]) -> Any:
    # RoBERTa's family spends two of its positions on padding.
    positions = int(network.config.max_position_embeddings) - 2
    return tokenizer(
        [premise for premise, _hypothesis in directions],
        [hypothesis for _premise, hypothesis in directions],
        truncation=True,
        max_length=min(MAX_TOKENS, tokenizer.model_max_length, positions),
        padding=True,
        return_tensors="pt",
    ).to(network.device)


def _in_batches(
    tokenizer: Any, network: Any, directions: Sequence[tuple[str, str]]
) -> list[Outputs]:
    with torch.inference_mode():
        batches = chunked(directions, _DIRECTIONS_PER_BATCH)
        results = (
            network(**_encode(tokenizer, network, batch), output_hidden_states=True)
            for batch in batches
        )
        return [(one.logits, one.hidden_states[-1][:, 0].clone()) for one in results]


def _joined(outputs: list[Outputs]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    logits, states = (torch.cat(part).float().cpu().numpy() for part in zip(*outputs, strict=True))
    return logits, states


def _runs_lean(network: Any) -> bool:
    return network.device.type == "cpu" and fits(network.config)


@lru_cache(maxsize=2)
def _lean(network: Any, dtype: torch.dtype) -> LeanDeberta:
    return LeanDeberta(network, dtype)
