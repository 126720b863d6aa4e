"""Siamese networks: one branch for both sentences, Manhattan similarity, mean squared error."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from pydantic import Field
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from corpus.compute.parallel import chunked
from corpus.language import _
from corpus.pairs.folds import group_pairs, spread
from corpus.records import Pair
from model.base import Context, Options, Scores, labels_of
from model.neural.hardware import best_device, one_thread

# Given the positions of some pairs, the network's input for their sentences, pair after pair.
Batches = Callable[[list[int]], Sequence[Tensor]]

_VALIDATION_SHARE = 0.12
_FEWEST_TO_VALIDATE = 100
_PAIRS_PER_STEP = 32
_PAIRS_PER_PASS = 256


class TrainingOptions(Options):
    """Training stops once the validation error has not fallen for `patience` epochs."""

    epochs: int = Field(default=60, ge=1, le=10_000)
    patience: int = Field(default=6, ge=1)


class FeedForward(nn.Sequential):
    """ReLU layers and a sigmoid output."""

    def __init__(self, inputs: int, *, layers: int, width: int, outputs: int, dropout: float):
        sizes = [inputs, *[width] * layers]
        hidden: list[nn.Module] = []
        for before, after in pairwise(sizes):
            layer = nn.Linear(before, after)
            # With torch's default the signal fades before it has passed a dozen layers.
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            nn.init.zeros_(layer.bias)
            hidden += [layer, nn.ReLU(), PairDropout(dropout)]
        super().__init__(*hidden, nn.Linear(sizes[-1], outputs), nn.Sigmoid())


class PairDropout(nn.Dropout):
    """Dropout that drops the same units for both sentences of a pair, and so adds no distance."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[::2])).repeat_interleave(2, dim=0)


class Recurrent(nn.Module):
    """An LSTM's state after the last word, as in Mueller and Thyagarajan."""

    def __init__(self, inputs: int, *, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, batch_first=True)
        # Their start: a forget gate that is mostly open, so that early words reach the end.
        nn.init.constant_(self.lstm.get_parameter("bias_ih_l0")[width : 2 * width], 2.5)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        states: Tensor = self.lstm(words)[0]
        return states[torch.arange(len(states)), lengths - 1]


@one_thread()
def train_siamese(
    build: Callable[[], nn.Module],
    batches: Batches,
    pairs: Sequence[Pair],
    *,
    learning_rate: float,
    options: TrainingOptions,
    context: Context,
) -> nn.Module:
    """Train a branch, and return it as it was at its best on groups set aside from `pairs`."""
    labels = labels_of(pairs)
    targets = torch.tensor(labels, dtype=torch.float32, device=best_device())
    training, validation = validation_split(pairs, seed=context.seed)
    shuffler = np.random.default_rng(context.seed)
    torch.manual_seed(context.seed)
    branch = build().to(best_device())
    optimiser = torch.optim.Adam(branch.parameters(), lr=learning_rate, fused=True)
    best_error, best_epoch, best_state = np.inf, 0, branch.state_dict()
    for epoch in range(options.epochs):
        branch.train()
        for batch in chunked(shuffler.permutation(training).tolist(), _PAIRS_PER_STEP):
            context.progress(_("Training the network"), epoch, 0)
            optimiser.zero_grad()
            loss = nn.functional.mse_loss(_similarity(branch, batches(batch)), targets[batch])
            torch.autograd.backward(loss)
            optimiser.step()
        misses = similarities(branch, batches, validation) - labels[validation]
        error = float(np.mean(misses**2))
        if error < best_error:
            best_error, best_epoch, best_state = error, epoch, copy.deepcopy(branch.state_dict())
        elif epoch - best_epoch >= options.patience:
            break
    branch.load_state_dict(best_state)
    return branch


def validation_split(pairs: Sequence[Pair], *, seed: int) -> tuple[list[int], list[int]]:
    """Return the positions to train on and to validate on. With few pairs, both are all."""
    group_of = group_pairs(pairs)
    groups: dict[int, Counter[int | None]] = defaultdict(Counter)
    for pair, group in zip(pairs, group_of, strict=True):
        groups[group][pair.label] += 1
    aside = spread(groups, [1 - _VALIDATION_SHARE, _VALIDATION_SHARE], seed=seed)
    training = [index for index, group in enumerate(group_of) if not aside[group]]
    validation = [index for index, group in enumerate(group_of) if aside[group]]
    if len(pairs) < _FEWEST_TO_VALIDATE or not 0 < len(validation) < len(training):
        return list(range(len(pairs))), list(range(len(pairs)))
    return training, validation


@one_thread()
def similarities(branch: nn.Module, batches: Batches, positions: Sequence[int]) -> Scores:
    branch.eval()
    with torch.inference_mode():
        parts = [_similarity(branch, batches(b)).cpu() for b in chunked(positions, _PAIRS_PER_PASS)]
    return np.concatenate([np.empty(0), *parts])


def save_branch(branch: nn.Module, folder: Path) -> None:
    state = {name: tensor.cpu().clone() for name, tensor in branch.state_dict().items()}
    save_file(state, folder / "network.safetensors")


def load_branch(build: Callable[[int], nn.Module], folder: Path, *, first_layer: str) -> nn.Module:
    """Load a saved branch. `build` gets the width of the input, which `first_layer` shows."""
    state = load_file(folder / "network.safetensors")
    branch = build(state[first_layer].shape[1])
    branch.load_state_dict(state)
    return branch.to(best_device())


def _similarity(branch: nn.Module, inputs: Sequence[Tensor]) -> Tensor:
    outputs = branch(*(tensor.to(best_device()) for tensor in inputs))
    return torch.exp(-(outputs[::2] - outputs[1::2]).abs().sum(dim=1))
