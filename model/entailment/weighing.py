"""From the features of a pair to the probability of each relation.

The weights are fixed. They are those of logistic regressions on model-labelled news pairs, and no
workspace's labels ever change them. `python -m benchmarks.fit_weights` writes them.

Weights on a cosine or a hidden state mean nothing to another model. So they stand under the name of
their own, and any other model gets the plainer weights of the same depth, which use neither.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
import scipy  # which loads a part only when it is used
from numpy.typing import NDArray

from corpus.relations import Relation
from model.entailment.features import Column, Features

WEIGHTS_FILE = Path(__file__).with_name("weights.tsv")
# How much is known: the words, also the sentence vectors, or also what the entailment model says.
Depth = Literal["words", "vectors", "one_direction", "both_directions"]
# With the longer sentence first.
NEGATIVES: tuple[Relation, ...] = (
    "first_says_more",
    "second_says_more",
    "both_add",
    "contradiction",
    "different",
)
CONSTANT = "constant"
# Features with this ending are whole vectors. They have a weight for each number, on a paraphrase.
STATE = "_state"


@dataclass(frozen=True)
class Probabilities:
    """The log-odds of a paraphrase, and how the rest divides among the `NEGATIVES`."""

    log_odds: Column
    negatives: NDArray[np.float64]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        log_odds = np.concatenate([part.log_odds for part in parts])
        return cls(log_odds, np.vstack([part.negatives for part in parts]))

    def row(self, index: int) -> Self:
        return type(self)(self.log_odds[[index]], self.negatives[[index]])

    @property
    def paraphrase(self) -> Column:
        return np.asarray(scipy.special.expit(self.log_odds))

    def of(self, relation: Relation) -> Column:
        return (1 - self.paraphrase) * self.negatives[:, NEGATIVES.index(relation)]


class Weights:
    """The contents of a weights file: for each depth, a row of weights for each feature."""

    def __init__(self, path: Path = WEIGHTS_FILE) -> None:
        self.text = path.read_text(encoding="utf-8")
        self._rows: dict[str, dict[str, Column]] = defaultdict(dict)
        for line in self.text.splitlines()[1:]:
            depth, measure, *weights = line.split("\t")
            self._rows[depth][measure] = np.array(weights, dtype=float)

    def fitted_for(self, depth: Depth, model: str) -> bool:
        return f"{depth} {model}" in self._rows

    def probabilities(self, depth: Depth, features: Features, model: str = "") -> Probabilities:
        """Weigh the features, some of which come from the encoder or entailment model named."""
        rows = self._rows[f"{depth} {model}" if self.fitted_for(depth, model) else depth]
        states = [name for name in rows if name.endswith(STATE)]
        plain = [name for name in rows if name not in (*states, CONSTANT)]
        sums = sum((np.outer(features[name], rows[name]) for name in plain), rows[CONSTANT])
        log_odds = sum((features[name] @ rows[name] for name in states), sums[:, 0])
        return Probabilities(log_odds, scipy.special.softmax(sums[:, 1:], axis=1))
