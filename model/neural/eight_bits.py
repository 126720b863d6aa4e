"""Linear layers in 8-bit integers, for x86 processors. Imports torch.

Rounding a whole input to 8 bits ruins DeBERTa, because a few of its features are a hundred times
larger than the rest. As in LLM.int8() (Dettmers et al., 2022), those are multiplied exactly, and
each token has a scale of its own for the others.
"""

import platform
from copy import deepcopy
from functools import cache

import torch

_EXACT_FEATURES = 32
# With weights of 7 bits, AVX2's 16-bit sums of two products cannot overflow.
_LARGEST_WEIGHT, _LARGEST_INPUT, _ZERO = 63, 127, 128
# Converting to integers rounds down, so half a step is added.
_ROUNDED_ZERO = torch.tensor(_ZERO + 0.5)


class EightBitLinear(torch.nn.Module):
    """A linear layer whose product is in 8 bits, apart from the input's largest features."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        weight, self._bias = weight.detach(), bias.detach()
        self._scales = weight.abs().amax(1).clamp_min(1e-12) / _LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = (weight / self._scales[:, None]).round().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._by_feature = weight.T.to(torch.bfloat16).contiguous()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows = states.flatten(0, -2)
        sizes = rows.abs()
        large = sizes.amax(0).topk(min(_EXACT_FEATURES, rows.shape[1] // 2)).indices
        exact = torch.addmm(
            self._bias, rows.index_select(1, large), self._by_feature.index_select(0, large).float()
        )
        steps = (
            sizes.index_fill_(1, large, 0).amax(1, keepdim=True).clamp_min(1e-8) / _LARGEST_INPUT
        )
        scaled = torch.addcmul(_ROUNDED_ZERO, rows, 1 / steps, out=sizes)
        rounded = scaled.index_fill_(1, large, _ZERO).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _ZERO, self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        return exact.addcmul_(product, steps).view(*states.shape[:-1], -1)


@cache
def eight_bits_work() -> bool:
    """Say whether this processor and this build of torch get a small product right."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    weight = torch.linspace(-1, 1, 64 * 64).view(64, 64).sin()
    try:
        found = EightBitLinear(weight, weight[0])(weight)
    except (AttributeError, RuntimeError):
        return False
    return torch.allclose(found, weight @ weight.T + weight[0], atol=0.5)


def in_eight_bits(module: torch.nn.Module) -> torch.nn.Module:
    """Return a copy of a module with every linear layer replaced."""
    linear = (one for one in module.modules() if isinstance(one, torch.nn.Linear))
    return deepcopy(module, {id(one): EightBitLinear(one.weight, one.bias) for one in linear})
