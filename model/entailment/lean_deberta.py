"""DeBERTa-v3's classifier for the CPU: the same arithmetic as transformers', without the waste.

The stock model projects its position table again in every call, gathers from all 512 positions
whatever the length, and computes the last layer for tokens that the classifier never reads.
"""

from copy import deepcopy
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from model.neural.eight_bits import in_eight_bits


def is_deberta_v3(config: Any) -> bool:
    """Say whether a checkpoint has the layout of DeBERTa-v3, the only one written out here."""
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and getattr(config, "conv_kernel_size", 0) == 0
        and sorted(config.pos_att_type or []) == ["c2p", "p2c"]
    )


class LeanDeberta:
    """A network's forward pass. With `torch.int8`, only the linear layers run in 8 bits."""

    def __init__(self, network: Any, dtype: torch.dtype) -> None:
        self._network = network
        encoder = network.deberta.encoder
        layers = encoder.layer
        if dtype == torch.int8:
            layers, dtype = in_eight_bits(layers), torch.float32
        self._layers = layers if dtype == network.dtype else deepcopy(layers).to(dtype)
        self._dtype = dtype
        self._heads: int = network.config.num_attention_heads
        self._longest: int = network.config.max_position_embeddings
        buckets = encoder.position_buckets
        distances = torch.arange(1 - self._longest, self._longest)
        rows = make_log_bucket_position(distances, buckets, encoder.max_relative_positions)
        rows = (rows.long() + buckets).clamp(0, 2 * buckets - 1)
        with torch.inference_mode():
            table = encoder.get_rel_embedding()[None]
            self._positions = [
                (
                    self._split(layer.attention.self.key_proj(table))[:, :, rows.flip(0)].to(dtype),
                    self._split(layer.attention.self.query_proj(table))[:, :, rows].to(dtype),
                )
                for layer in encoder.layer
            ]

    @torch.inference_mode()
    def __call__(self, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the logits and the first token's last state, for unpadded inputs of one length."""
        network, layers, length = self._network, self._layers, tokens.shape[1]
        near = slice(self._longest - length, self._longest + length - 1)
        states = network.deberta.embeddings(input_ids=tokens).to(self._dtype)
        for layer, (position_keys, position_queries) in zip(layers, self._positions, strict=True):
            asking = states[:, :1] if layer is layers[-1] else states
            attention = layer.attention.self
            queries = self._split(attention.query_proj(asking))
            keys = self._split(attention.key_proj(states))
            values = self._split(attention.value_proj(states))
            scale = (3 * keys.shape[-1]) ** -0.5
            bias = _by_offset((queries * scale) @ position_keys[:, :, near].mT, length)
            reverse = _by_offset((keys * scale) @ position_queries[:, :, near].mT, asking.shape[1])
            mixed = scaled_dot_product_attention(
                queries, keys, values, attn_mask=bias + reverse.mT.contiguous(), scale=scale
            )
            states = layer.attention.output(mixed.transpose(1, 2).flatten(2), asking)
            states = layer.output(layer.intermediate(states), states)
        return network.classifier(network.pooler(states.float())), states[:, 0].float()

    def _split(self, states: torch.Tensor) -> torch.Tensor:
        return torch.unflatten(states, -1, (self._heads, -1)).transpose(1, 2)


def _by_offset(scores: torch.Tensor, columns: int) -> torch.Tensor:
    """View [..., i, distance] as [..., i, j], where distance is j - i counted from the middle."""
    scores = scores.contiguous()
    batch, heads, rows, distances = scores.shape
    strides = (heads * rows * distances, rows * distances, distances - 1, 1)
    return scores.as_strided((batch, heads, rows, columns), strides, distances // 2)
