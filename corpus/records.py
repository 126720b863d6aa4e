"""The small records that pass between packages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Split = Literal["train", "dev", "test"]
# 1 for a paraphrase. People, their events and the API say "yes" and "no".
Label = Literal[0, 1]
LABELS: dict[str, Label] = {"no": 0, "yes": 1}
Origin = Literal["mined", "imported", "rule", "written", "generated"]
# A model could learn the machine's habits, so no fold is tested on pairs of these origins.
TRAINING_ONLY: tuple[Origin, ...] = ("rule", "generated")
# Pairs of this one are put in train, so one in dev or test is there by the lead's choice.
TESTED_ON_REQUEST: Origin = "generated"
# The corpus of the pairs that belong to no base corpus, and the name of all corpora together.
NEW, BOTH = "new", "both"
# The tasks that make one pair each, which a language model can be given too.
RewritingKind = Literal["equalise", "reword", "twist"]
WritingKind = Literal["square", RewritingKind]

# Called with (what is being done, how many are done, out of how many; 0 if unknown). In a job it
# raises when someone cancels, so long work calls it at least every few seconds.
Progress = Callable[[str, int, int], None]


def answer_of(label: int) -> Literal["yes", "no"]:
    return "yes" if label else "no"


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller that is not watching."""


@dataclass(frozen=True, slots=True)
class Pair:
    """Two sentences from a file or the workspace, with what is known about them."""

    sentence1: str
    sentence2: str
    label: int | None = None
    group: str | None = None
    split: Split | None = None
    id: int | None = None
    origin: Origin = "imported"
    # One of `corpus.relations.RELATIONS`, in the order of these two sentences.
    relation: str | None = None
    corpus: str = NEW

    @property
    def may_be_tested(self) -> bool:
        allowed = self.origin == TESTED_ON_REQUEST and self.split in ("dev", "test")
        return allowed or self.origin not in TRAINING_ONLY


@dataclass(frozen=True, slots=True)
class Pick:
    """A pair chosen for a round, and why."""

    pair_id: int
    strategy: str = "random"
    model_id: int | None = None
