"""The base class of the scorers, and the context that they work in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from corpus.compute.isolation import map_skipping_failures, set_aside_warnings
from corpus.records import Pair, Progress, no_progress
from vietnamese.spelling import word_overlap

if TYPE_CHECKING:
    from corpus.workspace import Workspace

Scores = NDArray[np.float64]
# Work that fails on this pair too is broken, whatever pair it was given.
HARMLESS_PAIR = Pair("Hôm nay trời mưa to ở Hà Nội.", "Hà Nội có mưa lớn trong hôm nay.")


# What the search knows of a pair, by the columns of `readings`. Empty if it has not looked at it.
Evidence = Mapping[str, Any]


def no_evidence(pairs: Sequence[Pair]) -> Sequence[Evidence]:
    return [{}] * len(pairs)


@dataclass(frozen=True)
class Context:
    """What a scorer is given beside the pairs."""

    seed: int = 0
    # The folder that `sanh resources` fills.
    resources: Path | None = None
    progress: Progress = no_progress
    evidence: Callable[[Sequence[Pair]], Sequence[Evidence]] = no_evidence
    # For a scorer that follows its settings and its guideline.
    workspace: "Workspace | None" = None


class Options(BaseModel):
    """A scorer's settings: `--set NAME=VALUE` on the command line, stored with the model."""

    model_config = ConfigDict(extra="forbid", frozen=True)


Result = TypeVar("Result")
OptionsT = TypeVar("OptionsT", bound=Options)


class Scorer(ABC, Generic[OptionsT]):
    """Gives the probability that two sentences are paraphrases; 0.5 or more counts as yes."""

    options_type: ClassVar[type[Options]] = Options

    def __init__(self, options: OptionsT, context: Context) -> None:
        self.options = options
        self.context = context
        # What the user should know about how it was trained, such as a resource it did without.
        self.notes: list[str] = []
        # The ids of the pairs that it failed on or, for those of a file, their places.
        self.set_aside: set[int] = set()

    @property
    def resources(self) -> tuple[str, ...]:
        """The names of the resources without which it cannot score."""
        return ()

    def prepare(self, pairs: Sequence[Pair]) -> None:
        """Fill the caches for all folds in one go. It learns nothing and reads no label."""

    def prepare_usable(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Prepare the pairs, and return those on which that does not fail."""

        def prepared(some: Sequence[Pair]) -> Sequence[Pair]:
            self.prepare(some)
            return some

        usable = list(self._surviving(prepared, pairs).values())
        if 0 < len(usable) < len(pairs):
            self.prepare(usable)
        return usable

    def score_usable(self, pairs: Sequence[Pair]) -> Scores:
        """Score the pairs, with NaN for any on which that fails."""
        found = self._surviving(lambda some: self.score(some).tolist(), pairs)
        return np.array([found.get(place, np.nan) for place in range(len(pairs))])

    def _surviving(
        self, work: Callable[[Sequence[Pair]], Sequence[Result]], pairs: Sequence[Pair]
    ) -> dict[int, Result]:
        found, failed = map_skipping_failures(work, dict(enumerate(pairs)), control=HARMLESS_PAIR)
        self.set_aside.update(pairs[place].id or place + 1 for place in failed)
        return found

    def warnings(self) -> list[str]:
        return [*self.notes, *set_aside_warnings(self.set_aside)]

    @abstractmethod
    def fit(self, pairs: Sequence[Pair]) -> None:
        """Learn from labelled pairs, replacing whatever was learnt before."""

    @abstractmethod
    def score(self, pairs: Sequence[Pair]) -> Scores:
        """Return a probability for each pair, the same for (A, B) as for (B, A).

        A language model gives NaN for a pair on which its reply cannot be used.
        """

    def relations(self, pairs: Sequence[Pair]) -> Sequence[str | None] | None:
        """Name how each pair's sentences relate, or return None if this model cannot."""
        return None

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what was learnt into an empty folder, without pickle."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""


def labels_of(pairs: Sequence[Pair]) -> NDArray[np.int64]:
    return np.array([pair.label for pair in pairs], dtype=np.int64)


def overlaps_of(pairs: Sequence[Pair]) -> Scores:
    return np.array([word_overlap(pair.sentence1, pair.sentence2) for pair in pairs])


def sentences_of(pairs: Sequence[Pair]) -> list[str]:
    """Return the sentences of the first pair, then of the second, and so on."""
    return [sentence for pair in pairs for sentence in (pair.sentence1, pair.sentence2)]
