"""What the screens say. The browser fills the placeholders."""

from corpus.language import N_
from corpus.relations import TITLES

ANSWERS = {
    "yes": N_("Paraphrase"),
    "no": N_("Not a paraphrase"),
    "skip": N_("Skip"),
    "broken": N_("Flag as broken"),
    "discard": N_("Discard"),
    "undo": N_("Undo"),
}
# The sentences always stand one above the other, so a relation points at one of them.
RELATIONS = {
    **{str(name): title for name, title in TITLES.items()},
    "first_says_more": N_("▲ Upper says more"),
    "second_says_more": N_("▼ Lower says more"),
    "about_same": N_("each follows from the other"),
    "about_nearly_same": N_("but for source, title, rounding"),
    "about_first_says_more": N_("all of the lower, and a fact"),
    "about_second_says_more": N_("all of the upper, and a fact"),
    "about_both_add": N_("each has a fact of its own"),
    "about_contradiction": N_("both cannot be true"),
    "about_different": N_("another statement"),
}
TAGS = {
    "containment": N_("One says more"),
    "name": N_("Another name"),
    "number": N_("Another number"),
    "negation": N_("Negation"),
}
# What desk.js says, on any screen.
DESK = {
    "close": N_("Close"),
    "unreachable": N_("The server cannot be reached. Trying again…"),
    "loading": N_("Loading…"),
    "saved": N_("Everything is saved"),
    "saving": N_("Saving {count}…"),
    "kept": N_("{count} kept in this browser, to be sent"),
    "failing": N_("The server failed: {count} kept in this browser"),
    "noReply": N_("The server cannot be reached."),
    "expired": N_("Your login has ended, or your account was deactivated."),
    "unsent": N_("Answers that are not saved until you log in again in this browser: {count}."),
    "withdrawn": N_("The text on your screen was corrected or removed, so it was put away."),
    "logIn": N_("Log in again"),
    "reload": N_("Reload"),
    "noStorage": N_("This browser cannot store the answer. Allow site data, then answer again."),
    "guidelineChanged": N_("The guideline has changed. Press ? to read it."),
    "noLongerOpen": N_("This page is no longer open to you."),
}
_SHARED = {
    **DESK,
    **ANSWERS,
    **RELATIONS,
    **TAGS,
    "sources": N_("Source paragraph"),
    "guideline": N_("Guideline"),
    "note": N_("Note"),
    "last": N_("Last: {answer}"),
    "resume": N_("Go on"),
    "toRelations": N_("From this pair on, say how the sentences differ. Look at the keys first."),
    "toYesNo": N_("From this pair on, answer only yes or no. Look at the keys first."),
    "sourcesHidden": N_("This round shows no source paragraphs."),
    "noSource": N_("This sentence came without an article."),
}
WORDS = {
    "label": {
        **_SHARED,
        "practice": N_("Practice"),
        "keep": N_("Keep it"),
        "next": N_("Next pair"),
        "question": N_("Do the two sentences say the same thing?"),
        "whichRelation": N_("Would a reader learn the same news from either sentence?"),
        "reasons": N_("Optional, before you answer:"),
        "history": N_("My answers"),
        "historyAbout": N_("Choose a pair to change your answer, until its round closes."),
        "older": N_("Older answers"),
        "hint": N_("The model says {percent}% paraphrase."),
        "revising": N_("You answered: {answer}. Answer again to change it."),
        "nothingLeft": N_("No pair is waiting for you. New ones will appear here by themselves."),
        "writingWaits": N_("Pairs are waiting to be written."),
        "toWriting": N_("Write pairs"),
        "noRound": N_("You are in no open round. The lead opens one on the Rounds page."),
        "checking": N_("Checking…"),
        "right": N_("Right."),
        "partly": N_("The right label, but the settled relation is: {answer}."),
        "wrong": N_("The settled answer is: {answer}."),
        "yours": N_("You answered: {answer}."),
        "score": N_("Practice: {right} of {asked} right"),
        "scores": N_(
            "Practice: {right} of {asked} labels and {relations_right} of {relations_asked} "
            "relations right"
        ),
        "roundClosed": N_("The round “{name}” has closed, so its pairs were put away."),
        "progress": N_("{done} of about {share}"),
        "noHistory": N_("You have given no answer in an open round yet."),
    },
    "adjudicate": {
        **_SHARED,
        "later": N_("Later"),
        "waiting": N_("Waiting: {count}"),
        "decided": N_("Decided: {count}"),
        "pairNumber": N_("Pair #{number}"),
        "openPair": N_("Open pair #{number}"),
        "taken": N_("Pair #{number} was put away: it is settled, or another adjudicator has it."),
        "withOthers": N_("Still with another adjudicator: {count}. Nothing else is waiting."),
        "sawSwapped": N_("They saw the sentences the other way round."),
        "chosenDone": N_("Pair #{number} is decided."),
        "no_chosen": N_(
            "Pair #{number} cannot be decided: it does not exist, it is withheld, you wrote it, or "
            "you may still be given it to label."
        ),
        "no_relations": N_("No agreed label is waiting for its relation."),
        "onlyPostponed": N_("Only the pairs that you put off are left. Reload to see them again."),
        "no_unsettled": N_("Nothing is waiting for a decision."),
        "no_doubted": N_("The model doubts no label. It looks again each time it is retrained."),
        "no_decided": N_("There is no further decision to look at."),
        "reason_disputed": N_("The labels disagree."),
        "reason_flagged": N_("Someone flagged a sentence as broken."),
        "reason_skipped": N_("The annotators skipped this pair."),
        "reason_stranded": N_("Nobody is left in the round who could still label this pair blind."),
        "reason_relations": N_("The label is agreed, but the relations differ."),
        "reason_chosen": N_("Your decision becomes this pair's final label."),
        "reason_rechecked": N_("A blind recheck did not bear out this pair's final label."),
        "reason_doubted": N_("The model is sure of the other label."),
        "reason_decided": N_("Already decided. A new decision replaces the old one."),
        "imported": N_("Imported"),
        "ruled": N_("decided"),
    },
}
