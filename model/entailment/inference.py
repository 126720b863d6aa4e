"""Running an entailment model on (premise, hypothesis) pairs of text. Imports torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.language import _
from model.entailment.lean_deberta import LeanDeberta, is_deberta_v3
from model.neural.eight_bits import eight_bits_work
from model.neural.hardware import has_bfloat16, map_on_cores
from model.neural.pretrained import load_pretrained

CLASSES = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 512
_DIRECTIONS_PER_BATCH = 32


@dataclass(frozen=True)
class EntailmentModel:
    tokenizer: Any
    network: Any
    # Where each of `CLASSES` is among the network's outputs.
    columns: list[int]

    @classmethod
    def load(cls, name: str) -> Self:
        tokenizer, network = load_pretrained(AutoModelForSequenceClassification, name)
        columns = {str(label).lower(): int(at) for at, label in network.config.id2label.items()}
        if set(columns) != set(CLASSES):
            raise UserError(
                _(
                    "{name} is not an entailment model: its classes are {classes}. Choose one that "
                    "tells entailment, neutral and contradiction apart.",
                    name=name,
                    classes=", ".join(columns),
                )
            )
        return cls(tokenizer, network, [columns[label] for label in CLASSES])

    def encode(self, directions: Sequence[tuple[str, str]]) -> Any:
        """Tokenize (premise, hypothesis) pairs into one batch."""
        # RoBERTa's family spends two of its positions on padding.
        positions = int(self.network.config.max_position_embeddings) - 2
        return self.tokenizer(
            [premise for premise, _hypothesis in directions],
            [hypothesis for _premise, hypothesis in directions],
            truncation=True,
            max_length=min(MAX_TOKENS, self.tokenizer.model_max_length, positions),
            padding=True,
            return_tensors="pt",
        ).to(self.network.device)

    def run(
        self, directions: Sequence[tuple[str, str]], *, allow_eight_bits: bool = True
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the logits of `CLASSES`, and the last hidden state of the first token."""
        if self.network.device.type == "cpu" and is_deberta_v3(self.network.config):
            lean = _lean(self.network, _quickest_dtype(allow_eight_bits))
            outputs = map_on_cores(lean, [self.encode([one]).input_ids for one in directions])
        else:
            outputs = list(map(self._run_batch, chunked(directions, _DIRECTIONS_PER_BATCH)))
        logits, states = (torch.cat(part).cpu().numpy() for part in zip(*outputs, strict=True))
        return logits[:, self.columns], states

    @torch.inference_mode()
    def _run_batch(self, batch: Sequence[tuple[str, str]]) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.network(**self.encode(batch), output_hidden_states=True)
        return output.logits, output.hidden_states[-1][:, 0].clone()


def _quickest_dtype(allow_eight_bits: bool) -> torch.dtype:
    if has_bfloat16():
        return torch.bfloat16
    return torch.int8 if allow_eight_bits and eight_bits_work() else torch.float32


@lru_cache(maxsize=2)
def _lean(network: Any, dtype: torch.dtype) -> LeanDeberta:
    return LeanDeberta(network, dtype)
