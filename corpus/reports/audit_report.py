"""An audit in words and tables, the same for the command, the page and the dataset card."""

from dataclasses import dataclass
from math import sqrt

from corpus.language import N_, _, number
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP, NEAR_COPY, band_titles
from corpus.pairs.origins import ORIGIN_TITLES
from corpus.reports.audit import Audit, ClassCounts
from corpus.reports.shortcuts import HIGHEST_SHORTCUT_AUC, TITLES, is_easy, tried_cosine

_GIVEN_AWAY_BY = {
    "overlap": N_("The share of words that two sentences have in common gives their label away."),
    "lengths": N_("The lengths of two sentences give their label away."),
    "one_sentence": N_("One sentence alone gives the label away, without the other being read."),
    "differing_words": N_(
        "Certain words give the label away, when only one of the sentences has them."
    ),
    "cosine": N_("How alike two sentences look to a small encoder gives their label away."),
}
# A few sentences with a stray space say nothing of their source.
_STRAY_SPACING = 0.05
# Origin has only a few values, so even a wide gap between two of them gives a modest AUC.
HIGHEST_ORIGIN_AUC = 0.6
MOST_COPIES = 0.05


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: list[str]
    rows: list[list[str]]


def report_tables(audit: Audit) -> list[ReportTable]:
    origins = {origin: _(title) for origin, title in ORIGIN_TITLES.items()}
    tables = [
        _contents(audit),
        _classes(_("Class by word overlap"), _("Word overlap"), audit.by_overlap, band_titles()),
        _classes(_("Class by origin"), _("Origin"), audit.by_origin, origins),
        _shortcuts(audit),
        _plain_clues(audit),
    ]
    return [table for table in tables if table.rows]


def _contents(audit: Audit) -> ReportTable:
    hard_paraphrases = _("Hard paraphrases (overlap under {limit:.0%})", limit=LOW_OVERLAP)
    hard_negatives = _("Hard non-paraphrases (overlap over {limit:.0%})", limit=HIGH_OVERLAP)
    counts = {
        _("Pairs"): audit.n,
        _("Paraphrases"): audit.paraphrases,
        _("Non-paraphrases"): audit.others,
        hard_paraphrases: audit.hard_paraphrases,
        hard_negatives: audit.hard_negatives,
        _("Near-copies (overlap over {limit:.0%})", limit=NEAR_COPY): audit.copies,
        _("Sentences paired with themselves"): audit.identical,
        _("Repeats of an earlier pair"): audit.repeats,
        _("Conflicts (pairs with both labels)"): audit.conflicts,
    }
    rows = [
        [name, number(count), _share(count / audit.n if audit.n else None)]
        for name, count in counts.items()
        if count is not None
    ]
    leaks = _("no splits") if audit.leaked_sentences is None else ""
    rows.append([_("Leaks (sentences in two splits)"), number(audit.leaked_sentences or 0), leaks])
    return ReportTable(_("What it holds"), [_("What"), _("Count"), _("Share")], rows)


def _classes(
    title: str, heading: str, counts: dict[str, ClassCounts], names: dict[str, str]
) -> ReportTable:
    columns = {"paraphrases": _("Paraphrases"), "others": _("Non-paraphrases")}
    if any(row["unlabelled"] for row in counts.values()):
        columns["unlabelled"] = _("No label yet")
    rows = [[names[key], *(number(row[one]) for one in columns)] for key, row in counts.items()]
    return ReportTable(title, [heading, *columns.values()], rows)


def _shortcuts(audit: Audit) -> ReportTable:
    rows = [
        [_(TITLES[one.name]), _auc(one.auc), f"{_auc(one.low)}–{_auc(one.high)}"]
        for one in audit.shortcuts
    ]
    header = [_("A learner that sees only"), "AUC", _("95% interval")]
    return ReportTable(_("What gives the label away"), header, rows)


def _plain_clues(audit: Audit) -> ReportTable:
    chance, majority = _auc(0.5), _share(audit.majority_accuracy)
    rows = [
        [_("Word overlap (AUC)"), _auc(audit.overlap_auc), chance],
        [_("Length difference (AUC)"), _auc(audit.length_auc), chance],
        [_("Origin alone (AUC)"), _auc(audit.origin_auc), chance],
        [_("Word overlap (accuracy)"), _share(audit.overlap_accuracy), majority],
        [_("One sentence alone (accuracy)"), _share(audit.one_sentence_accuracy), majority],
    ]
    header = [_("Clue"), _("It scores"), _("A blind guess scores")]
    return ReportTable(_("Single clues"), header, rows)


def _share(share: float | None) -> str:
    return number(share, ".1%")


def _auc(value: float | None) -> str:
    return number(value, ".2f")


def findings(audit: Audit) -> list[str]:
    """Say what a reader of the figures should take away."""
    if not audit.paraphrases + audit.others:
        return [
            _("No pair has a label, so only repeats, copies and leaks were checked."),
            *_faults(audit),
        ]
    found = [*label_giveaways(audit), *_faults(audit)]
    if (audit.majority_accuracy or 0) > 0.7:
        found.append(_("One class holds {share:.0%} of the pairs.", share=audit.majority_accuracy))
    if audit.overlap_accuracy is None:
        found.append(_("The pairs form too few separate groups to measure an accuracy."))
    if not found and not is_easy(audit.shortcut_auc):
        found.append(_("None of these checks found a fault."))
    return [*verdict(audit.shortcut_auc, with_cosine=tried_cosine(audit.shortcuts)), *found]


def verdict(shortcut_auc: float | None, *, with_cosine: bool) -> list[str]:
    """Say whether the corpus is hard, in the words of the audit, the forecast and the card."""
    if shortcut_auc is None:
        return []
    figures = _(
        "The best shortcut tells the label with an AUC of {auc:.2f}. A blind guess gets "
        "{chance:.2f}, and a hard corpus stays at {most:.2f} or under.",
        auc=shortcut_auc,
        chance=0.5,
        most=HIGHEST_SHORTCUT_AUC,
    )
    if is_easy(shortcut_auc):
        judgement = _("So this corpus is easy.")
    elif with_cosine:
        judgement = _("So this corpus is hard.")
    else:
        judgement = _(
            "That does not yet show that this corpus is hard, because the sentence vectors' "
            "cosine, often the strongest shortcut, was not tried. An audit tries it once the "
            "search's encoder is downloaded."
        )
    return [f"{figures} {judgement}"]


def label_giveaways(audit: Audit) -> list[str]:
    """Say in plain words what gives the labels away."""
    telling = [one.name for one in audit.shortcuts if is_easy(one.auc) and one.low > 0.5]
    found = [_(_GIVEN_AWAY_BY[name]) for name in telling if name in _GIVEN_AWAY_BY]
    if telling and not found:
        found.append(_("No one measure gives the label away, but several of them together do."))
    if _STRAY_SPACING < (audit.spaced_share or 0) < 1 - _STRAY_SPACING:
        spacing = _(
            "{share:.0%} of the sentences have a space before their punctuation, which gives their "
            "source away. An export can write all of them alike.",
            share=audit.spaced_share,
        )
        found.append(spacing)
    # Two standard errors, so that luck in a small corpus is not reported.
    margin = 1 / sqrt(audit.paraphrases + audit.others)
    if (audit.origin_auc or 0) > max(HIGHEST_ORIGIN_AUC, 0.5 + margin):
        found.append(
            _("A pair's origin hints at its label, since the origins differ in their classes.")
        )
    return found


def _faults(audit: Audit) -> list[str]:
    found = []
    if (audit.copy_share or 0) > MOST_COPIES:
        found.append(_("{share:.0%} of the pairs are near-copies.", share=audit.copy_share))
    if audit.repeats:
        found.append(_("Rows that repeat an earlier pair: {count:,}.", count=audit.repeats))
    if audit.conflicts:
        found.append(_("Some pairs have both labels. Importing sends them to an adjudicator."))
    if audit.leaked_sentences:
        found.append(_("The splits leak, so test scores will be too high."))
    return found
