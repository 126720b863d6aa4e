"""An audit in words and tables, the same for the command, the page and the dataset card."""

from dataclasses import dataclass
from math import sqrt

from corpus.language import _, number
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP, NEAR_COPY, band_titles
from corpus.pairs.origins import ORIGIN_TITLES
from corpus.reports.audit import Audit, ClassCounts

# Above this accuracy of word overlap, a corpus can hardly tell a good model from a poor one.
EASY = 0.9
# The most that word overlap or length should tell of the label.
HIGHEST_AUC = 0.65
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
    ]
    return [table for table in tables if table.rows]


def _contents(audit: Audit) -> ReportTable:
    counts = {
        _("Pairs"): audit.n,
        _("Paraphrases"): audit.paraphrases,
        _("Non-paraphrases"): audit.others,
        _(
            "Hard paraphrases (overlap under {limit:.0%})", limit=LOW_OVERLAP
        ): audit.hard_paraphrases,
        _("Hard non-paraphrases (overlap over {limit:.0%})", limit=HIGH_OVERLAP): (
            audit.hard_negatives
        ),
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
    chance, majority = _auc(0.5), _share(audit.majority_accuracy)
    rows = [
        [_("Word overlap (AUC)"), _auc(audit.overlap_auc), chance],
        [_("Length difference (AUC)"), _auc(audit.length_auc), chance],
        [_("Origin alone (AUC)"), _auc(audit.origin_auc), chance],
        [_("Word overlap (accuracy)"), _share(audit.overlap_accuracy), majority],
        [_("One sentence alone (accuracy)"), _share(audit.one_sentence_accuracy), majority],
    ]
    header = [_("Clue"), _("It scores"), _("A blind guess scores")]
    return ReportTable(_("What gives the label away"), header, rows)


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
    found = [*tell_tale_traces(audit), *_faults(audit)]
    if (audit.majority_accuracy or 0) > 0.7:
        found.append(_("One class holds {share:.0%} of the pairs.", share=audit.majority_accuracy))
    if audit.overlap_accuracy is None:
        found.append(_("The pairs form too few separate groups to measure an accuracy."))
    return found or [_("None of these checks found a fault.")]


def tell_tale_traces(audit: Audit) -> list[str]:
    # Two standard errors, so that luck in a small corpus is not reported.
    margin = max(0.05, 1 / sqrt(audit.paraphrases + audit.others))
    telling_accuracy = (audit.majority_accuracy or 0) + margin
    telling_auc = max(HIGHEST_AUC, 0.5 + margin)
    found = []
    if (audit.overlap_accuracy or 0) >= max(EASY, telling_accuracy):
        easy = _(
            "Word overlap alone gets {accuracy:.1%} right, so this corpus is easy. Add hard pairs.",
            accuracy=audit.overlap_accuracy,
        )
        found.append(easy)
    elif (audit.overlap_auc or 0) > telling_auc:
        found.append(_("Paraphrases share more words than the other pairs do. Add hard pairs."))
    elif audit.overlap_auc is not None and 1 - audit.overlap_auc > telling_auc:
        found.append(
            _("Paraphrases share fewer words than the other pairs do, which gives them away.")
        )
    if (audit.length_auc or 0) > telling_auc:
        found.append(_("The difference in length between two sentences gives their label away."))
    if (audit.one_sentence_accuracy or 0) > telling_accuracy:
        found.append(_("One sentence alone gives the label away, without the other being read."))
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
