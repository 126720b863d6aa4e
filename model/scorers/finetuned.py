"""The entailment model as a cross-encoder, fine-tuned on labelled pairs."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from pydantic import Field
from safetensors.torch import load_file, save_file
from transformers import get_linear_schedule_with_warmup

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.language import _
from corpus.records import Pair
from model.base import Scorer, Scores
from model.entailment.inference import EntailmentModel
from model.entailment.judging import Direction, both_directions, model_inputs
from model.neural.hardware import mixed_precision
from model.scorers.entail import EntailOptions

_WEIGHTS = "trained.safetensors"
_LAYER_NUMBER = re.compile(r"\.layers?\.(\d+)\.")
_WARM_UP_SHARE = 0.1
_PAIRS_PER_CHUNK = 8


class FinetunedOptions(EntailOptions):
    epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=3e-5, gt=0, le=1)
    batch_size: int = Field(default=8, ge=1, le=256)
    # Counted from the top. The rest stay as they are, which saves time, memory and disk.
    layers: int = Field(default=4, ge=0)


class Finetuned(Scorer[FinetunedOptions]):
    """Scores a pair by its weaker direction of entailment, and trains that score on the labels."""

    options_type = FinetunedOptions

    def fit(self, pairs: Sequence[Pair]) -> None:
        options, trained = self.options, self._start()
        random = Random(self.context.seed)
        batches = [
            some
            for _epoch in range(options.epochs)
            for some in chunked(random.sample(pairs, len(pairs)), options.batch_size)
        ]
        optimizer = torch.optim.AdamW(trained.values(), lr=options.learning_rate)
        schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
            optimizer, int(_WARM_UP_SHARE * len(batches)), len(batches)
        )
        torch.manual_seed(self.context.seed)
        network = self._model.network.train()
        for step, some in enumerate(batches):
            self.context.progress(_("Fine-tuning"), step, len(batches))
            with mixed_precision():
                logits = network(**self._model.encode(self._directions(some))).logits
            odds = _log_odds(logits[:, self._model.columns].float())
            labels = odds.new_tensor([pair.label for pair in some])
            torch.nn.functional.binary_cross_entropy_with_logits(odds, labels).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        network.eval()

    def score(self, pairs: Sequence[Pair]) -> Scores:
        scores, lengths = np.empty(len(pairs)), [len(p.sentence1 + p.sentence2) for p in pairs]
        # Pairs of similar length make a batch with little padding.
        for step, some in enumerate(chunked(np.argsort(lengths).tolist(), _PAIRS_PER_CHUNK)):
            self.context.progress(_("Checking entailment"), step * _PAIRS_PER_CHUNK, len(pairs))
            directions = self._directions([pairs[index] for index in some])
            logits, _states = self._model.run(directions, allow_eight_bits=False)
            scores[some] = _log_odds(torch.from_numpy(logits)).sigmoid().numpy()
        return scores

    def save(self, folder: Path) -> None:
        trained = self._trainable(self._model.network).items()
        save_file({name: value.detach().cpu() for name, value in trained}, folder / _WEIGHTS)

    def load(self, folder: Path) -> None:
        expected, stored = self._start(), load_file(folder / _WEIGHTS)
        if {n: v.shape for n, v in expected.items()} != {n: v.shape for n, v in stored.items()}:
            raise UserError(
                _(
                    "{name} is no longer the model that was fine-tuned. Train the model again.",
                    name=self.options.entailment_model,
                )
            )
        self._model.network.load_state_dict(stored, strict=False)

    def _directions(self, pairs: Sequence[Pair]) -> list[Direction]:
        # Sorted, so that training does not depend on the order of a pair's sentences.
        texts = [(pair.sentence1, pair.sentence2) for pair in pairs]
        ordered = (Pair(min(both), max(both)) for both in texts)
        model = self.options.entailment_model
        return model_inputs(both_directions(ordered), model, self.context.progress)

    def _start(self) -> dict[str, Any]:
        """Copy the pretrained network, sharing its fixed weights, and return the trainable ones."""
        shared = EntailmentModel.load(self.options.entailment_model)
        names = self._trainable(shared.network)
        fixed = {
            id(one): one for name, one in shared.network.named_parameters() if name not in names
        }
        network = deepcopy(shared.network, fixed).requires_grad_(False)
        self._model = replace(shared, network=network)
        return {name: one.requires_grad_() for name, one in self._trainable(network).items()}

    def _trainable(self, network: Any) -> dict[str, Any]:
        """Return the weights of the top layers and of the classifier, by name."""
        lowest: int = network.config.num_hidden_layers - self.options.layers

        def is_trained(name: str) -> bool:
            if layer := _LAYER_NUMBER.search(name):
                return int(layer[1]) >= lowest
            return not name.startswith(f"{network.base_model_prefix}.")

        return {name: value for name, value in network.named_parameters() if is_trained(name)}


def _log_odds(logits: torch.Tensor) -> torch.Tensor:
    """Return each pair's lower log odds of entailment, from the logits of its two directions."""
    return (logits[:, 0] - logits[:, 1:].logsumexp(1)).view(-1, 2).amin(1)
