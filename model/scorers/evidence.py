"""The search's estimate, corrected by the workspace's labels and relations."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.optimize import minimize
from scipy.special import logit, softmax

from corpus.records import Pair
from model.base import Context, Options, Scorer, Scores
from model.features.evidence import StateScale, evidence_features, untrained_estimate
from model.scorers.memo import PairMemo

Matrix = NDArray[np.float64]

# The relations without their direction, since the score is the same either way round.
CLASSES = ("same", "nearly_same", "says_more", "both_add", "contradiction", "different")
IS_PARAPHRASE = np.array([name.endswith("same") for name in CLASSES])
# A hidden state has far more numbers than there are labels, so each is held the more firmly.
_CAUTION_WITH_STATES = 100


class EvidenceOptions(Options):
    # How strongly the weights are held at zero, where the model is the search's own estimate.
    caution: float = Field(default=8.0, gt=0, le=1e6)


class WeighedEvidence(Scorer[EvidenceOptions]):
    """A logistic regression over the relations, which starts from the untrained estimate.

    So a few labels can only adjust it. A bare yes or no counts for any relation with that label.
    """

    options_type = EvidenceOptions

    def __init__(self, options: EvidenceOptions, context: Context) -> None:
        super().__init__(options, context)
        self._inputs = PairMemo(self._features)

    def prepare(self, pairs: Sequence[Pair]) -> None:
        self._inputs.keep(pairs)

    def fit(self, pairs: Sequence[Pair]) -> None:
        inputs = self._inputs(pairs)
        self._mean, self._scale = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.1)
        self._knows_relations = any(pair.relation for pair in pairs)
        allowed = np.array([_classes_of(pair) for pair in pairs])
        scaled, shape = self._scaled(inputs), (inputs.shape[1] + 1, len(CLASSES))
        # The intercepts are nearly free, as the share of each class is soon known.
        caution = np.append(np.full(inputs.shape[1], self.options.caution), 0.5)[:, None]

        evidence = self.context.evidence(pairs)
        self._states = StateScale.of(evidence)
        read, states = self._states.scaled(evidence)
        size, head_caution = shape[0] * shape[1], _CAUTION_WITH_STATES * self.options.caution

        def loss(flat: Matrix) -> tuple[float, Matrix]:
            weights, head = flat[:size].reshape(shape), flat[size:]
            odds = _prior(inputs) + scaled @ weights
            odds[read] += np.outer(states @ head, IS_PARAPHRASE)
            probabilities = softmax(odds, axis=1)
            right = (probabilities * allowed).sum(axis=1, keepdims=True) + 1e-12
            misses = probabilities - probabilities * allowed / right
            slope = scaled.T @ misses + caution * weights
            head_slope = (misses[read] @ IS_PARAPHRASE) @ states + head_caution * head
            penalty = ((caution * weights**2).sum() + head_caution * head @ head) / 2
            return penalty - np.log(right).sum(), np.append(slope, head_slope)

        best = minimize(loss, np.zeros(size + states.shape[1]), jac=True, method="L-BFGS-B").x
        self._weights, self._head = best[:size].reshape(shape), best[size:]

    def score(self, pairs: Sequence[Pair]) -> Scores:
        return np.asarray(self._probabilities(pairs)[:, IS_PARAPHRASE].sum(axis=1).clip(0, 1))

    def relations(self, pairs: Sequence[Pair]) -> Sequence[str] | None:
        """Name the likeliest relation that agrees with the score. The longer sentence says more."""
        if not self._knows_relations:
            return None
        probabilities = self._probabilities(pairs)
        is_yes = probabilities[:, IS_PARAPHRASE].sum(axis=1, keepdims=True) >= 0.5
        names = [CLASSES[n] for n in (probabilities * (is_yes == IS_PARAPHRASE)).argmax(axis=1)]
        return [_directed(name, pair) for name, pair in zip(names, pairs, strict=True)]

    def save(self, folder: Path) -> None:
        learnt = [self._mean.tolist(), self._scale.tolist(), self._weights.tolist()]
        state = {"states": asdict(self._states), "head": self._head.tolist()}
        text = json.dumps({"learnt": learnt, "relations": self._knows_relations} | state)
        (folder / "weights.json").write_text(text, encoding="utf-8")

    def load(self, folder: Path) -> None:
        stored = json.loads((folder / "weights.json").read_text(encoding="utf-8"))
        self._mean, self._scale, self._weights = map(np.array, stored["learnt"])
        self._knows_relations = stored["relations"]
        self._states = StateScale(**stored.get("states", {}))
        self._head = np.array(stored.get("head", []))

    def _features(self, pairs: Sequence[Pair]) -> Matrix:
        """Return the log odds of the untrained estimate, and then the other features."""
        evidence = self.context.evidence(pairs)
        odds = logit(untrained_estimate(pairs, evidence).clip(0.01, 0.99))
        return np.column_stack([odds, evidence_features(pairs, evidence)])

    def _scaled(self, inputs: Matrix) -> Matrix:
        return np.column_stack([(inputs - self._mean) / self._scale, np.ones(len(inputs))])

    def _probabilities(self, pairs: Sequence[Pair]) -> Matrix:
        if not pairs:
            return np.empty((0, len(CLASSES)))
        inputs = self._inputs(pairs)
        odds = _prior(inputs) + self._scaled(inputs) @ self._weights
        if self._head.size:
            read, states = self._states.scaled(self.context.evidence(pairs))
            odds[read] += np.outer(states @ self._head, IS_PARAPHRASE)
        return np.asarray(softmax(odds, axis=1))


def _prior(inputs: Matrix) -> Matrix:
    """Share the untrained estimate out evenly among the relations of each label."""
    yes, no = np.log(IS_PARAPHRASE.sum()), np.log((~IS_PARAPHRASE).sum())
    return np.asarray(np.where(IS_PARAPHRASE, inputs[:, :1] - yes, -no))


def _classes_of(pair: Pair) -> Sequence[bool]:
    """Say for each of `CLASSES` whether it agrees with the pair's relation or label."""
    if pair.relation:
        own = pair.relation.removeprefix("first_").removeprefix("second_")
        return [name == own for name in CLASSES]
    return [is_yes == pair.label for is_yes in IS_PARAPHRASE]


def _directed(name: str, pair: Pair) -> str:
    if name != "says_more":
        return name
    first_is_longer = (len(pair.sentence1), pair.sentence1) > (len(pair.sentence2), pair.sentence2)
    return "first_says_more" if first_is_longer else "second_says_more"
