"""The entailment model as a cross-encoder, fine-tuned on labelled pairs."""

import re
from collections.abc import Sequence
from copy import deepcopy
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
from model.entailment.inference import encode_pairs, load_entailment_model, pair_logits
from model.entailment.judging import ENTAILMENT, PAIRS_PER_CHUNK, model_inputs
from model.scorers.entail import EntailOptions

_WEIGHTS = "trained.safetensors"
_LAYER_NUMBER = re.compile(r"\.layers?\.(\d+)\.")
_WARM_UP_SHARE = 0.1


class FinetunedOptions(EntailOptions):
    epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=3e-5, gt=0, le=1)
    batch_size: int = Field(default=8, ge=1, le=256)
    # Counted from the top. The rest stay as they are, which saves time, memory and disk.
    layers: int = Field(default=4, ge=0)


class Finetuned(Scorer[FinetunedOptions]):
    """Scores by the weaker direction of entailment, which is what learns. The classes stay."""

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
        self._network.train()
        for step, some in enumerate(batches):
            self.context.progress(_("Fine-tuning"), step, len(batches))
            tokens = encode_pairs(self._tokenizer, self._network, self._texts(some))
            odds = self._log_odds(self._network(**tokens).logits.unflatten(0, (-1, 2)))
            labels = odds.new_tensor([pair.label for pair in some])
            torch.nn.functional.binary_cross_entropy_with_logits(odds, labels).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self._network.eval()

    def score(self, pairs: Sequence[Pair]) -> Scores:
        texts = self._texts(pairs)
        distinct = sorted(set(texts), key=lambda both: (len(both[0] + both[1]), both))
        scores: dict[tuple[str, str], float] = {}
        for some in chunked(distinct, PAIRS_PER_CHUNK):
            self.context.progress(_("Checking entailment"), len(scores), len(distinct))
            logits = torch.from_numpy(pair_logits(self._tokenizer, self._network, some))
            scores.update(zip(some, self._log_odds(logits).sigmoid().tolist(), strict=True))
        return np.array([scores[both] for both in texts], dtype=np.float64)

    def _texts(self, pairs: Sequence[Pair]) -> list[tuple[str, str]]:
        texts = model_inputs(pairs, self.options.entailment_model, self.context.progress)
        return [(min(both), max(both)) for both in texts]

    def save(self, folder: Path) -> None:
        trained = self._trainable(self._network)
        save_file(
            {name: value.detach().cpu() for name, value in trained.items()}, folder / _WEIGHTS
        )

    def load(self, folder: Path) -> None:
        expected, stored = self._start(), load_file(folder / _WEIGHTS)
        if {n: v.shape for n, v in expected.items()} != {n: v.shape for n, v in stored.items()}:
            raise UserError(
                _(
                    "{name} is no longer the model that was fine-tuned. Train the model again.",
                    name=self.options.entailment_model,
                )
            )
        self._network.load_state_dict(stored, strict=False)

    def _start(self) -> dict[str, Any]:
        """Copy the pretrained network, sharing its fixed weights, and return the trainable ones."""
        self._tokenizer, shared, columns = load_entailment_model(self.options.entailment_model)
        self._entailment = columns[ENTAILMENT]
        names = self._trainable(shared)
        fixed = {id(value): value for name, value in shared.named_parameters() if name not in names}
        self._network = deepcopy(shared, fixed).requires_grad_(False)
        return {
            name: value.requires_grad_() for name, value in self._trainable(self._network).items()
        }

    def _trainable(self, network: Any) -> dict[str, Any]:
        lowest = network.config.num_hidden_layers - self.options.layers
        body = f"{network.base_model_prefix}."
        return {
            name: value
            for name, value in network.named_parameters()
            if (
                int(layer[1]) >= lowest
                if (layer := _LAYER_NUMBER.search(name))
                else not name.startswith(body)
            )
        }

    def _log_odds(self, logits: torch.Tensor) -> torch.Tensor:
        """Return the weaker direction's log odds of entailment, from logits (pairs, 2, 3)."""
        others = [column for column in range(3) if column != self._entailment]
        return (logits[..., self._entailment] - logits[..., others].logsumexp(-1)).amin(dim=1)
