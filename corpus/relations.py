"""How two sentences relate, and the yes or no that follows from it.

First and second always mean the order beside the relation: as shown in a task, as written in a
file, and as the pair is stored in the database.
"""

from typing import Literal, TypeVar, cast, get_args

from corpus.language import N_
from corpus.records import Label

Relation = Literal[
    "same",
    "nearly_same",
    "first_says_more",
    "second_says_more",
    "both_add",
    "contradiction",
    "different",
]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
TITLES: dict[Relation, str] = {
    "same": N_("Same"),
    "nearly_same": N_("Nearly the same"),
    "first_says_more": N_("The first says more"),
    "second_says_more": N_("The second says more"),
    "both_add": N_("Both add"),
    "contradiction": N_("Contradiction"),
    "different": N_("Different"),
}
# What an annotator may add to an answer, to say where the sentences differ.
Tag = Literal["containment", "name", "number", "negation"]

# What counts as a paraphrase. Every stored label follows the standard definition.
Definition = Literal["strict", "standard", "lenient"]
PARAPHRASES: dict[Definition, tuple[Relation, ...]] = {
    "strict": ("same",),
    "standard": ("same", "nearly_same"),
    "lenient": ("same", "nearly_same", "first_says_more", "second_says_more"),
}

_FLIPPED: dict[str | None, Relation] = {
    "first_says_more": "second_says_more",
    "second_says_more": "first_says_more",
}
MaybeRelation = TypeVar("MaybeRelation", bound=Relation | None)


def label_of(relation: Relation, definition: Definition = "standard") -> Label:
    return 1 if relation in PARAPHRASES[definition] else 0


def flipped(relation: MaybeRelation, swapped: bool = True) -> MaybeRelation:
    """Return the relation of the same two sentences the other way round, if they are `swapped`."""
    return cast(MaybeRelation, _FLIPPED.get(relation, relation) if swapped else relation)
