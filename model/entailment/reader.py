"""Reading pairs for their relation. The search takes any `Reader`; this one uses entailment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from corpus.records import Pair, Progress, no_progress
from corpus.relations import Relation, flipped
from model.entailment.clues import Clues, close_clues, longer_first
from model.entailment.judging import CONTRADICTION, ENTAILMENT, judge_directions
from model.entailment.weighing import NEGATIVES, Chances, Weights
from model.neural.pretrained import download
from vietnamese.gist import gist_of
from vietnamese.spelling import syllables

# Below this probability of a paraphrase, the second direction hardly ever changes the verdict.
WORTH_A_SECOND_DIRECTION = 0.3
_SUREST = 0.002


@dataclass(frozen=True)
class Verdict:
    """What a reader says of a pair, in the pair's own order."""

    relation: Relation
    # The probability of a paraphrase. It is 0.5 or more exactly if the relation is one.
    meaning: float
    # Of an entailment model: that sentence 1 entails sentence 2, the reverse, and that they clash.
    forward: float | None = None
    backward: float | None = None
    contradiction: float | None = None


class Reader(Protocol):
    @property
    def name(self) -> str:
        """Stored with each verdict. The search reads again what another reader has read."""

    def get_ready(self, progress: Progress) -> None:
        """Download and load whatever reading needs. This is not counted as time spent searching."""

    def read(
        self, pairs: Sequence[Pair], *, thoroughly: bool = True, progress: Progress = no_progress
    ) -> Sequence[Verdict | None]:
        """Judge each pair, or give None. Unless `thoroughly`, it may save work on plain cases."""

    def warnings(self) -> list[str]:
        """Say how many pairs it could not judge, and why."""


class EntailmentReader:
    """Weighs entailment between the two gists against the facts that only one of them has."""

    def __init__(self, model: str, weights: Weights | None = None) -> None:
        self.name = model
        self.weights = weights or Weights()

    def get_ready(self, progress: Progress) -> None:
        download(self.name, progress)
        from model.entailment.inference import load_entailment_model, quick_logits

        tokenizer, network, _columns = load_entailment_model(self.name)
        quick_logits(tokenizer, network, [("a", "a")])

    def warnings(self) -> list[str]:
        return []

    def read(
        self, pairs: Sequence[Pair], *, thoroughly: bool = True, progress: Progress = no_progress
    ) -> list[Verdict]:
        if not pairs:
            return []
        ordered = [longer_first(pair.sentence1, pair.sentence2) for pair in pairs]
        gists = [(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
        # The shorter sentence seldom entails the longer, so that direction is read first.
        up = judge_directions([both[::-1] for both in gists], model=self.name, progress=progress)
        clues = close_clues(ordered) | entailment_clues(up)
        early = self.weights.chances("one_direction", clues)
        further = thoroughly | (early.paraphrase >= WORTH_A_SECOND_DIRECTION)
        down = np.full_like(up, np.nan)
        down[further] = judge_directions(
            [gists[index] for index in np.flatnonzero(further)], model=self.name, progress=progress
        )
        late = self.weights.chances("both_directions", clues | entailment_clues(up, down))
        return [
            _verdict(pair, late if further[index] else early, index, up[index], down[index])
            for index, pair in enumerate(pairs)
        ]


def entailment_clues(up: NDArray[np.float64], down: NDArray[np.float64] | None = None) -> Clues:
    """Turn the model's probabilities into clues. `up` has the shorter sentence as the premise."""
    found = {}
    for name, judged in (("up", up), ("down", down)):
        if judged is not None:
            odds = logit(np.clip(judged, _SUREST, 1 - _SUREST))
            found[f"{name}_entailed"] = odds[:, ENTAILMENT]
            found[f"{name}_contradicted"] = odds[:, CONTRADICTION]
    if down is not None:
        found["weaker_entailed"] = np.minimum(found["up_entailed"], found["down_entailed"])
    return found


def _verdict(
    pair: Pair, chances: Chances, index: int, up: NDArray[np.float64], down: NDArray[np.float64]
) -> Verdict:
    swapped = longer_first(pair.sentence1, pair.sentence2)[0] != pair.sentence1
    meaning = float(chances.paraphrase[index])
    negative = flipped(NEGATIVES[chances.negatives[index].argmax()], swapped)
    directions = [
        None if np.isnan(one[ENTAILMENT]) else float(one[ENTAILMENT]) for one in (down, up)
    ]
    forward, backward = directions[::-1] if swapped else directions
    contradiction = float(np.fmin(up[CONTRADICTION], down[CONTRADICTION]))
    relation = _kind_of_paraphrase(pair) if meaning >= 0.5 else negative
    return Verdict(relation, meaning, forward, backward, contradiction)


def _kind_of_paraphrase(pair: Pair) -> Relation:
    """Tell the two apart by what the guideline overlooks: sources, ages, and exact figures."""

    def overlooked(sentence: str) -> tuple[bool, bool, set[str]]:
        gist = gist_of(sentence)
        figures = {word for word in syllables(sentence) if word.isdecimal() and len(word) > 1}
        return bool(gist.sources), bool(gist.details), figures

    return "same" if overlooked(pair.sentence1) == overlooked(pair.sentence2) else "nearly_same"
