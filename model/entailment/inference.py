"""Running a sentence-pair classifier in both directions. Imports torch."""

from collections.abc import Sequence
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
from model.neural.pretrained import fast_arithmetic, load_pretrained

CLASSES = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 512
_PAIRS_PER_BATCH = 16


def load_entailment_model(name: str) -> tuple[Any, Any, list[int]]:
    """The tokenizer, the network, and where each of `CLASSES` is among its outputs."""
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
    """One batch, in which each pair is followed by its reverse."""
    return tokenizer(
        [text for pair in pairs for text in pair],
        [text for pair in pairs for text in reversed(pair)],
        truncation=True,
        max_length=min(MAX_TOKENS, tokenizer.model_max_length, _positions(network)),
        padding=True,
        return_tensors="pt",
    ).to(network.device)


def pair_logits(
    tokenizer: Any, network: Any, pairs: Sequence[tuple[str, str]]
) -> NDArray[np.float32]:
    """Shaped (pairs, directions, classes). Pairs of similar length waste the least padding."""
    with torch.inference_mode():
        if network.device.type == "cpu" and fits(network.config):
            lean = _lean(network)
            logits = [lean(encode_pairs(tokenizer, network, [pair]).input_ids) for pair in pairs]
        else:
            logits = [
                network(**encode_pairs(tokenizer, network, batch)).logits
                for batch in chunked(pairs, _PAIRS_PER_BATCH)
            ]
        return torch.cat(logits).float().cpu().numpy().reshape(len(pairs), 2, -1)


def _positions(network: Any) -> int:
    # RoBERTa's family spends two of its positions on padding.
    return int(network.config.max_position_embeddings) - 2


@lru_cache(maxsize=1)
def _lean(network: Any) -> LeanDeberta:
    with fast_arithmetic():
        halved = torch.is_autocast_enabled("cpu")
    return LeanDeberta(network, torch.bfloat16 if halved else torch.float32)
