"""The one thing that the lead should do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from corpus.forecast.estimate import Forecast
from corpus.labelling.practice import PASS_MARK
from corpus.language import _
from corpus.reports.shortcuts import is_easy

StepName = Literal[
    "crawl", "mine", "search", "invite", "practise", "round", "label",
    "write", "close", "adjudicate", "release", "done",
]  # fmt: skip
# About two sittings for each annotator, after which the lead looks again.
ROUND_SIZE = 300
SMALLEST_ROUND = 50
# A corpus that stays easy is released all the same once it has grown so far past its target.
LARGEST_OVERSHOOT = 1.5


@dataclass(frozen=True)
class Step:
    step: StepName
    title: str
    why: str
    # The step has been taken, and a job or the annotators are at work on it.
    under_way: bool = False
    # The lead may close the open rounds as they are, and go on.
    may_close: bool = False


@dataclass(frozen=True, kw_only=True)
class Situation:
    """For a lead who labels in an open round, nothing here depends on anyone's answers."""

    pairs: int = 0
    # Whether a new round would find a pair to take.
    has_candidates: bool = False
    has_unmined_articles: bool = False
    is_collecting: bool = False
    # Feeds hold only the last hours, so a second crawl soon after finds little.
    crawled_lately: bool = False
    search: Literal["not_started", "warming_up", "settled"] = "not_started"
    annotators: int = 0
    practised: bool = False
    # Before the first round, those who have not passed the practice.
    unpractised: Sequence[str] = ()
    had_a_round: bool = False
    labelling: Literal["none", "busy", "idle"] = "none"
    is_writing: bool = False
    # Those whom the open rounds wait for, if others would be done sooner.
    waiting_for: Sequence[str] = ()
    # How many more people the open round needs, or else the next one.
    people_lacking: int = 0
    # The people who could write pairs and leave enough others to label them.
    writers: Sequence[str] = ()
    has_sentences_to_rewrite: bool = True
    wrote_last: bool = False
    # The lead labels in a finished round, and may not see its labels until it is closed.
    must_close: bool = False
    # These depend on labels.
    forecast: Forecast | None = None
    to_settle: int = 0
    is_released: bool = False


def next_step(now: Situation) -> Step:
    for stage in (_first_pairs, _open_work, _finish, _preparation, _writing, _more_news):
        if step := stage(now):
            return step
    return _new_round(now)


def round_size(forecast: Forecast | None) -> int:
    if forecast is None:
        return ROUND_SIZE
    wanted = forecast.corpus.labelled // 2 if _is_easy(forecast) else 0
    return max(
        SMALLEST_ROUND, min(ROUND_SIZE, forecast.target.size, max(forecast.pairs_needed, wanted))
    )


def _first_pairs(now: Situation) -> Step | None:
    if now.is_collecting and not (now.labelling != "none" or now.is_writing or now.to_settle):
        why = _("Articles are being collected and mined. You can close this page meanwhile.")
        return Step("crawl", _("Collect news"), why, under_way=True)
    if now.has_unmined_articles and not now.is_collecting:
        return Step("mine", _("Mine candidate pairs"), _("Some articles have not been mined yet."))
    if now.pairs:
        return None
    why = _(
        "The workspace has no new pairs yet. Sánh fetches the latest articles of the Vietnamese "
        "outlets that it knows, and pairs sentences that report the same event."
    )
    if now.crawled_lately:
        why = _(
            "The last crawl gave no pairs. Check this computer's connection, and each outlet's "
            "state on the page Collect news. You can also import articles or pairs from a file."
        )
    return Step("crawl", _("Collect news"), why)


def _open_work(now: Situation) -> Step | None:
    if now.to_settle:
        why = _(
            "Pairs that are disputed, flagged or skipped: {count:,}. Those without a final label "
            "stay out of the corpus until someone decides them.",
            count=now.to_settle,
        )
        return Step("adjudicate", _("Settle the disagreements"), why)
    if now.labelling != "none" and now.people_lacking:
        return None if _is_complete(now) else _more_people(now, may_close=True)
    names = ", ".join(now.waiting_for)
    whom = " " + _("It is waiting for {names}.", names=names) if names else ""
    if now.labelling == "busy":
        why = _("The open round still needs labels. Come back when the annotators have finished.")
        return Step("label", _("Label the round"), why + whom, under_way=True)
    if now.labelling == "idle" and not _is_complete(now):
        why = _(
            "Nobody has labelled for three days. Remind the annotators, or add people to the round "
            "on the page Rounds. If you close it there, its unfinished pairs go into the next."
        )
        return Step("label", _("Label the round"), why + whom, under_way=True, may_close=True)
    if now.is_writing:
        why = _("The writing rounds still need pairs. Come back when the writers have finished.")
        return Step("write", _("Write hard pairs"), why, under_way=True, may_close=True)
    if now.must_close:
        why = _(
            "The work of your rounds is done. Once they are closed, their labels are fixed, and "
            "you may see them and settle any disagreements."
        )
        return Step("close", _("Close the round"), why)
    return None


def _more_people(now: Situation, *, may_close: bool = False) -> Step:
    why = _(
        "Each pair is labelled by different people, and the team is {count} short. Invite or "
        "reactivate someone. If an open round names its people, add them to it on the page Rounds.",
        count=now.people_lacking,
    )
    return Step("invite", _("Invite the annotators"), why, may_close=may_close)


def _is_complete(now: Situation) -> bool:
    """Say whether the target is reached, and no further round would mend the corpus."""
    if not (forecast := now.forecast) or not forecast.reached:
        return False
    if now.wrote_last and now.has_candidates:
        return False
    # A release measures with more signals than a page does, and must not take its own advice back.
    if now.is_released:
        return True
    most = max(LARGEST_OVERSHOOT * forecast.target.size, forecast.target.size + ROUND_SIZE)
    can_mend = now.writers and now.has_sentences_to_rewrite and forecast.corpus.labelled < most
    return not (_is_easy(forecast) and can_mend)


def _is_easy(forecast: Forecast) -> bool:
    return is_easy(forecast.shortcut_auc)


def _finish(now: Situation) -> Step | None:
    if not (now.forecast and _is_complete(now)):
        return None
    if now.is_released:
        why = _("A release holds every final label. Raise the target to go on.")
        return Step("done", _("The corpus is released"), why)
    why = _("The corpus has reached its target.")
    if _is_easy(now.forecast):
        why += " " + _("Shortcuts still give many of its labels away, and its card says so.")
    return Step("release", _("Release the corpus"), why)


def _preparation(now: Situation) -> Step | None:
    if not now.has_candidates:
        return None
    if now.search == "not_started":
        why = _(
            "Shared words find hardly one hard paraphrase in a hundred pairs. The search reads the "
            "candidates with a model of meaning, in the background, and goes on while rounds need "
            "pairs."
        )
        return Step("search", _("Search for hard pairs"), why)
    if not now.had_a_round and now.annotators < 2:
        why = _(
            "Two people label each pair, independently, so two annotators are enough. Annotators "
            "who have joined: {count}.",
            count=now.annotators,
        )
        return Step("invite", _("Invite the annotators"), why)
    if now.had_a_round and now.people_lacking:
        return _more_people(now)
    if not now.had_a_round and not now.practised:
        why = _(
            "Each annotator first labels some pairs with explanations, so that all read the "
            "guideline alike. Practice does not count towards the corpus."
        )
        return Step("practise", _("Open a practice round"), why)
    if now.search == "warming_up":
        why = _("The search is finding the next round's pairs. You can close this page meanwhile.")
        return Step("search", _("Search for hard pairs"), why, under_way=True)
    return None


def _writing(now: Situation) -> Step | None:
    if not (now.forecast and _needs_written_pairs(now) and now.writers):
        return None
    cause = _("The news holds too few hard pairs.")
    if now.forecast.reached:
        cause = _(
            "The target is reached, but shortcuts still give the labels away. You can release the "
            "corpus as it is on the page Export, or make it harder first."
        )
    how = _(
        "People change one fact in both sentences of a paraphrase, which makes three pairs that "
        "shared words hardly tell apart. Others label them. The writers: {names}.",
        names=", ".join(now.writers),
    )
    return Step("write", _("Write hard pairs"), f"{cause} {how}")


def _needs_written_pairs(now: Situation) -> bool:
    if not (now.forecast and now.had_a_round and now.has_sentences_to_rewrite) or now.wrote_last:
        return False
    corpus, target = now.forecast.corpus, now.forecast.target
    if _is_easy(now.forecast) or now.forecast.pairs_needed < SMALLEST_ROUND:
        return _is_easy(now.forecast) or now.forecast.written_needed > 0
    return (
        corpus.hard < target.hard_share * corpus.labelled
        or corpus.paraphrases < target.paraphrase_share * corpus.labelled
    )


def _more_news(now: Situation) -> Step | None:
    if not now.crawled_lately and _runs_short(now):
        why = _("The candidates are running short, or few paraphrases are left among them.")
        return Step("crawl", _("Collect more news"), why)
    if now.has_candidates:
        return None
    if now.forecast and now.forecast.corpus.labelled and not now.is_released:
        why = _("No candidate is left. Release what you have, or collect more news tomorrow.")
        return Step("release", _("Release the corpus"), why)
    why = _("No candidate is left. Come back tomorrow, when the outlets have new articles.")
    if now.is_released:
        return Step("done", _("The corpus is released"), why)
    return Step("crawl", _("Wait for more news"), why, under_way=True)


def _runs_short(now: Situation) -> bool:
    """A first round may be small, and written pairs are labelled before anything else."""
    if not (forecast := now.forecast) or not now.had_a_round or now.wrote_last:
        return not now.has_candidates
    size = round_size(forecast)
    paraphrases = size * forecast.target.paraphrase_share
    is_thin = forecast.candidates < size or forecast.paraphrases_in_stock < paraphrases
    return not now.has_candidates or (is_thin and forecast.articles_needed > 0)


def _new_round(now: Situation) -> Step:
    why = _(
        "The annotators get up to {count:,} pairs, chosen to be hard and balanced. Finished rounds "
        "are closed first.",
        count=round_size(now.forecast),
    )
    if now.unpractised:
        why += " " + _(
            "These annotators do not yet have {share:.0%} of the practice pairs right: {names}. "
            "First go through their mistakes with them, or give them time to finish.",
            names=", ".join(now.unpractised),
            share=PASS_MARK,
        )
    if _needs_written_pairs(now):
        why += " " + _(
            "The corpus needs written pairs too. Invite one more person, since nobody labels a "
            "pair that they wrote."
        )
    return Step("round", _("Open a round"), why)
