"""Running a sentence encoder and pooling the outputs of its layers. Imports torch."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.language import _
from model.neural.hardware import map_on_cores, mixed_precision
from model.neural.pretrained import load_pretrained

# PhoBERT's limit, special tokens included. No news sentence comes near it, so all encoders keep it.
MAX_TOKENS = 256
_TOKENS_PER_BATCH = 768


def load_encoder(name: str) -> tuple[Any, Any]:
    return load_pretrained(AutoModel, name)


def pooled_layers(
    name: str, layers: Sequence[int | None], pooling: str, texts: list[str]
) -> list[NDArray[np.float32]]:
    """Return for each text the pooled outputs of these layers, joined. None is the early layer."""
    tokenizer, model = load_encoder(name)
    numbers = [_layer_number(name, layer, model.config.num_hidden_layers) for layer in layers]
    model = _first_layers(model, max(numbers))
    limit = min(MAX_TOKENS, model.config.max_position_embeddings - 2)
    tokens = tokenizer(texts, truncation=True, max_length=limit)["input_ids"]
    # A batch of one length needs no padding, so a vector does not depend on its neighbours.
    by_length = defaultdict(list)
    for index, ids in enumerate(tokens):
        by_length[len(ids)].append(index)
    batches = [
        batch
        for length, indices in by_length.items()
        for batch in chunked(indices, _TOKENS_PER_BATCH // length)
    ]

    def encoded(batch: list[int]) -> NDArray[np.float32]:
        with torch.inference_mode(), mixed_precision():
            ids = torch.tensor([tokens[index] for index in batch], device=model.device)
            states = model(input_ids=ids, output_hidden_states=True).hidden_states
            return torch.hstack([_pool(states[n].float(), pooling) for n in numbers]).cpu().numpy()

    rows = dict(zip(chain(*batches), chain(*map_on_cores(encoded, batches)), strict=True))
    return [rows[index] for index in range(len(texts))]


def _layer_number(name: str, layer: int | None, depth: int) -> int:
    if layer is None:
        return max(1, depth // 3)
    if not -depth - 1 <= layer <= depth:
        raise UserError(
            _(
                "{name} has no layer {layer}. Choose one from 0 to {depth}, or count back from -1.",
                name=name,
                layer=layer,
                depth=depth,
            )
        )
    return layer % (depth + 1)


def _first_layers(model: Any, count: int) -> Any:
    """Cut a model of BERT's family off after so many layers. The copy shares its weights."""
    is_bert = model.config.model_type in ("bert", "roberta", "xlm-roberta")
    if not is_bert or count in (0, model.config.num_hidden_layers):
        return model
    lower = deepcopy(model, {id(weights): weights for weights in model.parameters()})
    lower.encoder.layer = lower.encoder.layer[:count]
    return lower


def _pool(states: torch.Tensor, pooling: str) -> torch.Tensor:
    if pooling == "cls":
        return states[:, 0]
    return states.mean(1) if pooling == "mean" else states.amax(1)
