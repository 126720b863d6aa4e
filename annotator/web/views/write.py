"""The writer's page."""

from functools import cache
from typing import Any

from annotator.web.panels.set_aside import show_own_set_aside
from annotator.web.room.component import DESK_MODULES, make_component, read, show_screen
from annotator.web.room.words import DESK
from annotator.web.visit import Visit
from corpus.language import N_
from corpus.writing.kinds import KINDS
from corpus.writing.storing import BOTH_MUST_CHANGE

# The browser fills the placeholders.
_WORDS: dict[str, str] = {
    **DESK,
    **{name: kind.title for name, kind in KINDS.items()},
    "field1": N_("The first sentence"),
    "field2": N_("The second sentence"),
    "save": N_("Save and go on"),
    "skip": N_("Skip"),
    "keep": N_("Keep it"),
    "acceptCut": N_("Use this cut"),
    "startAgain": N_("Start again"),
    "acceptChange": N_("Use this change"),
    "changeBoth": BOTH_MUST_CHANGE,
    "aimUnder": N_("Shared words: {overlap}. Aim for under {target}."),
    "aimOver": N_("Shared words: {overlap}. Stay over {target}."),
    "isEmpty": N_("A sentence is empty. Write both, or skip."),
    "isUnchanged": N_("No word has changed. Edit the text, or skip."),
    "areAlike": N_("The two sentences have the same words. Keep them different."),
    "hasOddWords": N_("These do not look like Vietnamese words: {words}."),
    "isShort": N_("This is far shorter than the sentence that you were given."),
    "isTypo": N_("Only one letter has changed, which reads as a typo."),
    "isUnrelated": N_("This shares no word with the sentence that you were given."),
    "saveAnyway": N_("If that is what you mean, save again."),
    "skipAnyway": N_("That would throw away what you typed. To do so, press it again."),
    "draftKept": N_("You had begun this one. It can still be saved."),
    "toLabelling": N_("Label pairs"),
    "progress": N_("{written} of {size} written, {own} by you"),
    "own": N_("My pairs"),
    "ownAbout": N_("Choose a pair to revise it. That is possible until someone is given it."),
    "noOwn": N_("You have no pair that can still be revised."),
    "nothingLeft": N_("Nothing is waiting to be written. Thank you."),
    "noRound": N_("You are in no writing round. The lead opens one on the Rounds page."),
}


def show(visit: Visit) -> None:
    show_screen(visit, _component(), _WORDS)
    show_own_set_aside(visit)


@cache
def _component() -> Any:
    modules = (*DESK_MODULES, "overlap", "doubts", "write")
    css = read("room.css", "write.css")
    return make_component("write", html=read("write.html"), css=css, modules=modules)
