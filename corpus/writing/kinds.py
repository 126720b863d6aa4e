"""The kinds of writing task, and the label and overlap that each aims at."""

from dataclasses import dataclass

from corpus.language import N_
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.records import Label, WritingKind


@dataclass(frozen=True, slots=True)
class Kind:
    title: str
    instruction: str
    # Only an aim: other people's labels decide.
    intended_label: Label
    # The writer starts from both sentences of a pair, or else from one.
    edits_both: bool = False
    # Each task asks for one of the `CHANGES`.
    asks_change: bool = False
    # The word overlap that makes the pair a hard one. A square keeps its parent's.
    overlap_under: float | None = None
    overlap_over: float | None = None


KINDS: dict[WritingKind, Kind] = {
    "square": Kind(
        N_("Square"),
        N_(
            "These two say the same. Change the same fact in both, so that they agree with each "
            "other again, but no longer with what they said. Change few words, and put the change "
            "in different words in the two where you can."
        ),
        intended_label=1,
        edits_both=True,
        asks_change=True,
    ),
    "equalise": Kind(
        N_("Equalise"),
        N_(
            "Edit until the two sentences say the same. Cut what only one of them says, and keep "
            "each one's own wording."
        ),
        intended_label=1,
        edits_both=True,
        overlap_under=LOW_OVERLAP,
    ),
    "reword": Kind(
        N_("Reword"),
        N_("Say the same in other words. Add no fact and drop none."),
        intended_label=1,
        overlap_under=LOW_OVERLAP,
    ),
    "twist": Kind(
        N_("Twist"),
        N_("Keep the words and change the meaning. It must still read like real news."),
        intended_label=0,
        asks_change=True,
        overlap_over=HIGH_OVERLAP,
    ),
}


# What a square or a twist should change, by the names that `vietnamese.changes` gives.
CHANGES = {
    "roles": N_("Swap the roles: who does what to whom, or from where to where."),
    "number": N_("Change a number, or what it counts."),
    "name": N_("Change a name or a place."),
    "negation": N_("Add a negation."),
    "affirmation": N_("Take a negation out."),
    "opposite": N_("Use a word of the opposite meaning."),
    "time": N_("Change when it happens, or the order of events."),
    "certainty": N_("Change how certain it is: done, planned, possible or suspected."),
    "scope": N_("Change the scope: all, most, some or only."),
}
