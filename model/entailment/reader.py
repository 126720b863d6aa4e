"""Finding the relation of a pair's sentences. The search takes any `Reader`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import logit

from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from corpus.relations import Relation, flipped
from model.entailment.features import Features, longer_first, word_features
from model.entailment.judging import CONTRADICTION, ENTAILMENT, Judged, judge_directions
from model.entailment.weighing import NEGATIVES, STATE, Probabilities, Weights
from model.neural.downloads import download
from vietnamese.gist import gist_of
from vietnamese.spelling import syllables

# Below this probability of a paraphrase, the second direction hardly ever changes the verdict.
WORTH_A_SECOND_DIRECTION = 0.3
_LEAST_PROBABILITY = 0.002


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
    # Its hidden state in float16: with the shorter sentence as the premise, and then the reverse,
    # which is zeros if that direction was not read.
    state: bytes | None = None


class Reader(Protocol):
    """A model that gives verdicts on pairs."""

    @property
    def name(self) -> str:
        """The name stored with each verdict. The search reads another reader's pairs again."""

    def get_ready(self, progress: Progress) -> None:
        """Download and load whatever reading needs. This is not counted as time spent searching."""

    def read(
        self, pairs: Sequence[Pair], *, thoroughly: bool = True, progress: Progress = no_progress
    ) -> Sequence[Verdict | None]:
        """Judge each pair, or give None. Unless `thoroughly`, it may save work on plain cases."""

    def warnings(self) -> list[str]:
        """Say how many pairs it could not judge, and why."""


class EntailmentReader:
    """Judges a pair by entailment between its gists, and by the facts that only one has."""

    def __init__(self, model: str, weights: Weights | None = None) -> None:
        self.name = model
        self.weights = weights or Weights()

    def get_ready(self, progress: Progress) -> None:
        download(self.name, progress)
        from model.entailment.inference import EntailmentModel

        EntailmentModel.load(self.name).run([("a", "a")])

    def warnings(self) -> list[str]:
        if self.weights.fitted_for("both_directions", self.name):
            return []
        return [
            _(
                "Sánh's weights were fitted for another entailment model, so it uses only the "
                "three probabilities of {model}. Read some of the finds before you rely on them.",
                model=self.name,
            )
        ]

    def read(
        self, pairs: Sequence[Pair], *, thoroughly: bool = True, progress: Progress = no_progress
    ) -> list[Verdict]:
        if not pairs:
            return []
        ordered = [longer_first(pair.sentence1, pair.sentence2) for pair in pairs]
        gists = [(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
        # The shorter sentence seldom entails the longer, so that direction is read first.
        up = judge_directions([both[::-1] for both in gists], model=self.name, progress=progress)
        features = word_features(ordered) | entailment_features(up)
        early = self.weights.probabilities("one_direction", features, self.name)
        further = np.flatnonzero(thoroughly | (early.paraphrase >= WORTH_A_SECOND_DIRECTION))
        down = Judged(np.full_like(up.probabilities, np.nan), np.zeros_like(up.states))
        if len(further):
            down.probabilities[further], down.states[further] = judge_directions(
                [gists[index] for index in further], model=self.name, progress=progress
            )
        features |= entailment_features(up, down)
        late = self.weights.probabilities("both_directions", features, self.name)
        return [
            _verdict(pair, late if index in further else early, index, up, down)
            for index, pair in enumerate(pairs)
        ]


def entailment_features(up: Judged, down: Judged | None = None) -> Features:
    """Turn the model's outputs into features. `up` has the shorter sentence as the premise."""
    found = {}
    for name, judged in (("up", up), ("down", down)):
        if judged is not None:
            odds = logit(judged.probabilities.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
            found[f"{name}_entailed"] = odds[:, ENTAILMENT]
            found[f"{name}_contradicted"] = odds[:, CONTRADICTION]
            found[name + STATE] = judged.states
    if down is not None:
        found["weaker_entailed"] = np.minimum(found["up_entailed"], found["down_entailed"])
    return found


def _verdict(pair: Pair, probabilities: Probabilities, index: int, *judged: Judged) -> Verdict:
    """Turn the results at `index`, which have the longer sentence first, to the pair's order."""
    up, down = (one.probabilities[index] for one in judged)
    swapped = longer_first(pair.sentence1, pair.sentence2)[0] != pair.sentence1
    meaning = float(probabilities.paraphrase[index])
    negative = flipped(NEGATIVES[probabilities.negatives[index].argmax()], swapped)
    directions = [
        None if np.isnan(one[ENTAILMENT]) else float(one[ENTAILMENT]) for one in (down, up)
    ]
    forward, backward = directions[::-1] if swapped else directions
    contradiction = float(np.fmin(up[CONTRADICTION], down[CONTRADICTION]))
    relation = _kind_of_paraphrase(pair) if meaning >= 0.5 else negative
    state = np.concatenate([one.states[index] for one in judged]).astype(np.float16).tobytes()
    return Verdict(relation, meaning, forward, backward, contradiction, state)


def _kind_of_paraphrase(pair: Pair) -> Relation:
    """Return `nearly_same` if the sources, ages or exact figures differ, and else `same`."""

    def overlooked(sentence: str) -> tuple[bool, bool, set[str]]:
        gist = gist_of(sentence)
        figures = {word for word in syllables(sentence) if word.isdecimal() and len(word) > 1}
        return bool(gist.sources), bool(gist.details), figures

    return "same" if overlooked(pair.sentence1) == overlooked(pair.sentence2) else "nearly_same"
