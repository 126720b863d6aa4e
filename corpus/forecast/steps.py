"""The one thing that the lead should do next."""

from dataclasses import dataclass
from typing import Literal

from corpus.forecast.estimate import Forecast
from corpus.language import _
from corpus.reports.audit_report import HIGHEST_AUC

StepName = Literal[
    "crawl", "mine", "search", "invite", "practise", "round", "label",
    "write", "close", "adjudicate", "release", "done",
]  # fmt: skip
# About two sittings for each annotator, after which the lead looks again.
ROUND_SIZE = 300
SMALLEST_ROUND = 50


@dataclass(frozen=True)
class Step:
    step: StepName
    title: str
    why: str
    # The step has been taken, and a job or the annotators are at work on it.
    under_way: bool = False


@dataclass(frozen=True, kw_only=True)
class Situation:
    """For a lead who labels in an open round, nothing here depends on anyone's answers."""

    pairs: int = 0
    has_unmined_articles: bool = False
    is_collecting: bool = False
    # Feeds hold only the last hours, so a second crawl soon after finds little.
    crawled_lately: bool = False
    search: Literal["not_started", "warming_up", "settled"] = "not_started"
    annotators: int = 0
    practised: bool = False
    had_a_round: bool = False
    is_labelling: bool = False
    is_writing: bool = False
    # Whether someone could write pairs and leave enough others to label them.
    can_write: bool = False
    wrote_last: bool = False
    # The lead labels in a finished round, and may not see its labels until it is closed.
    must_close: bool = False
    # These depend on labels.
    forecast: Forecast | None = None
    to_settle: int = 0
    is_released: bool = False


def next_step(now: Situation) -> Step:
    return _first_pairs(now) or _urgent(now) or _preparation(now) or _more_labels(now)


def round_size(forecast: Forecast | None) -> int:
    return min(ROUND_SIZE, max(SMALLEST_ROUND, forecast.pairs_needed)) if forecast else ROUND_SIZE


def _first_pairs(now: Situation) -> Step | None:
    if now.is_collecting and not (now.is_labelling or now.is_writing or now.to_settle):
        why = _("Articles are being collected and mined. You can close this page meanwhile.")
        return Step("crawl", _("Collect news"), why, under_way=True)
    if now.has_unmined_articles and not now.is_collecting:
        return Step("mine", _("Mine candidate pairs"), _("Some articles have not been mined yet."))
    if not now.pairs:
        why = _(
            "The workspace has no pairs yet. Sánh fetches the latest articles of the Vietnamese "
            "outlets that it knows, and pairs sentences that report the same event."
        )
        return Step("crawl", _("Collect news"), why)
    return None


def _urgent(now: Situation) -> Step | None:
    if now.to_settle:
        why = _(
            "Pairs that are disputed, flagged or skipped: {count:,}. They stay out of the corpus "
            "until someone decides them.",
            count=now.to_settle,
        )
        return Step("adjudicate", _("Settle the disagreements"), why)
    if now.forecast and now.forecast.reached:
        return _release(now, _("The corpus has reached its target."))
    if now.search == "not_started" and now.forecast and now.forecast.candidates:
        why = _(
            "Shared words find hardly one hard paraphrase in a hundred pairs. The search reads the "
            "candidates with a model of meaning, in the background, and goes on while rounds need "
            "pairs."
        )
        return Step("search", _("Search for hard pairs"), why)
    if now.is_labelling:
        why = _("The open round still needs labels. Come back when the annotators have finished.")
        return Step("label", _("Label the round"), why, under_way=True)
    if now.is_writing:
        why = _("The writing rounds still need pairs. Come back when the writers have finished.")
        return Step("write", _("Write hard pairs"), why, under_way=True)
    if now.must_close:
        why = _(
            "The work of your rounds is done. Once they are closed, their labels are fixed, and "
            "you may see them and settle any disagreements."
        )
        return Step("close", _("Close the round"), why)
    return None


def _preparation(now: Situation) -> Step | None:
    if now.had_a_round or (now.forecast and not now.forecast.candidates):
        return None
    if now.annotators < 2:
        why = _(
            "Two people label each pair, independently. Annotators who have joined: {count}.",
            count=now.annotators,
        )
        return Step("invite", _("Invite the annotators"), why)
    if not now.practised:
        why = _(
            "Each annotator first labels some pairs with explanations, so that all read the "
            "guideline alike. Practice does not count towards the corpus."
        )
        return Step("practise", _("Open a practice round"), why)
    if now.search == "warming_up":
        why = _("The search is finding the first round's pairs, while the annotators practise.")
        return Step("search", _("Search for hard pairs"), why, under_way=True)
    return None


def _more_labels(now: Situation) -> Step:
    forecast = now.forecast
    if forecast and now.can_write and not now.wrote_last and _needs_written_pairs(forecast):
        why = _(
            "The news holds too few hard pairs for your target. People write more by editing "
            "mined sentences, half to keep the meaning and half to change it. Others label them."
        )
        return Step("write", _("Write hard pairs"), why)
    if forecast and not forecast.candidates and now.crawled_lately:
        why = _("No candidate is left. Release what you have, or collect more news tomorrow.")
        return _release(now, why)
    if forecast and _runs_short(now, forecast) and not now.crawled_lately:
        why = _(
            "The candidates are running short. Articles that the target still needs: {count:,}.",
            count=forecast.articles_needed,
        )
        return Step("crawl", _("Collect more news"), why)
    why = _(
        "The annotators get up to {count:,} pairs, chosen to be hard and balanced. Finished rounds "
        "are closed first.",
        count=round_size(forecast),
    )
    return Step("round", _("Open a round"), why)


def _needs_written_pairs(forecast: Forecast) -> bool:
    corpus, target = forecast.corpus, forecast.target
    return (
        corpus.hard < target.hard_share * corpus.labelled
        or corpus.paraphrases < target.paraphrase_share * corpus.labelled
        or (forecast.overlap_auc or 0) > HIGHEST_AUC
    )


def _runs_short(now: Situation, forecast: Forecast) -> bool:
    """A first round may be small, and written pairs are labelled before anything else."""
    if not now.had_a_round or now.wrote_last:
        return not forecast.candidates
    wanted = round_size(forecast) * forecast.target.paraphrase_share
    is_thin = forecast.candidates < round_size(forecast) or forecast.paraphrases_in_stock < wanted
    return not forecast.candidates or (is_thin and forecast.articles_needed > 0)


def _release(now: Situation, why: str) -> Step:
    if now.is_released:
        why = _("The latest release holds every final label. Raise the target to go on.")
        return Step("done", _("The corpus is released"), why)
    return Step("release", _("Release the corpus"), why)
