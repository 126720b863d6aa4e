"""A comparison of corpora and models as tables, for a page, Markdown, CSV and LaTeX."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from corpus.formats.grid import Table
from corpus.formats.registry import FORMATS
from corpus.language import N_, _, number, with_interval
from corpus.pairs.corpora import corpus_title
from corpus.records import BOTH
from corpus.reports.audit_report import ReportTable

Comparison = Mapping[str, Any]
_STATISTICS = {
    "pairs": N_("Pairs"),
    "paraphrases": N_("Paraphrases"),
    "hard_paraphrases": N_("Hard paraphrases"),
    "hard_negatives": N_("Hard non-paraphrases"),
    "sentences": N_("Distinct sentences"),
    "median_syllables": N_("Median syllables in a sentence"),
    "vocabulary": N_("Distinct syllables"),
    "overlap_of_paraphrases": N_("Mean word overlap of paraphrases"),
    "overlap_of_others": N_("Mean word overlap of other pairs"),
}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$&#!~]")
_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {"–": "--", "<": "$<$", ">": "$>$"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def describe_method(found: Comparison) -> str:
    """Say how the figures were measured."""
    return _(
        "Each model is cross-validated on {folds} folds that share no sentence, without the "
        "reserved test split. Brackets hold 95% intervals from resampling whole groups. F1 is of "
        "the paraphrases, and training pairs are the mean over the folds.",
        folds=found["folds"],
    )


def comparison_tables(found: Comparison) -> list[ReportTable]:
    tables = (_statistics(found), _main(found), _gains(found), _curve(found))
    return [table for table in tables if table.rows]


def _statistics(found: Comparison) -> ReportTable:
    corpora = found["statistics"]
    rows = [
        [_(title), *(number(one[key], ".1%" if "overlap" in key else ",") for one in corpora)]
        for key, title in _STATISTICS.items()
    ]
    header = [_("Corpus"), *(corpus_title(one["corpus"]) for one in corpora)]
    return ReportTable(_("The corpora"), header, rows)


def _main(found: Comparison) -> ReportTable:
    """Give a row to each model and training set, and two columns to each corpus tested on."""
    sizes = {cell["tested_on"]: cell["n"] for cell in found["cells"] if cell["tested_on"] != BOTH}
    header = [_("Model"), _("Trained on"), _("Training pairs")]
    for name, n in sizes.items():
        on = {"corpus": corpus_title(name), "n": n}
        header += [_("Accuracy: {corpus} (n = {n:,})", **on), _("F1: {corpus}", **on)]
    rows: dict[tuple[str, ...], list[str]] = {}
    for cell in (cell for cell in found["cells"] if cell["tested_on"] in sizes):
        row = cell["model"], corpus_title(cell["trained_on"]), number(cell["training_pairs"])
        rows.setdefault(row, []).extend(_accuracy_and_f1(cell))
    title = _("Models trained on each corpus, and tested on each")
    return ReportTable(title, header, [[*row, *cells] for row, cells in rows.items()])


def _accuracy_and_f1(cell: Mapping[str, Any]) -> list[str]:
    return [
        with_interval(cell["accuracy"], cell["low"], cell["high"]),
        with_interval(cell["f1"], cell["f1_low"], cell["f1_high"]),
    ]


def _gains(found: Comparison) -> ReportTable:
    header = (_("Model"), _("Against training on"), _("Tested on"), _("Pairs"))
    rows = [
        [
            *(one["model"], one["base"], corpus_title(one["tested_on"]), number(one["n"])),
            "{} ({}; {})".format(*(number(100 * one[k], "+.1f") for k in ("gain", "low", "high"))),
            ("< " if one["p"] < 0.001 else "") + number(max(one["p"], 0.001), ".3f"),
        ]
        for one in found["gains"]
    ]
    title = _("What training on both adds to the base corpus alone")
    return ReportTable(title, [*header, _("Points of accuracy"), _("McNemar's p")], rows)


def _curve(found: Comparison) -> ReportTable:
    header = [_("Model"), _("New training pairs"), _("Pairs tested"), _("Accuracy"), "F1"]
    rows = [
        [one["model"], number(one["new_pairs"]), number(one["n"]), *_accuracy_and_f1(one)]
        for one in found["curve"]
    ]
    return ReportTable(_("Learning curve on the new pairs, beside any base corpus"), header, rows)


def as_markdown(found: Comparison) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))

    parts = [describe_method(found), *map(escaped, found["warnings"])]
    for table in comparison_tables(found):
        head, *rows = _joined(table, escaped, " | ")
        lines = (f"| {line} |" for line in (head, " | ".join(["---"] * len(table.header)), *rows))
        parts += [f"**{table.title}**", "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


def as_latex(found: Comparison) -> str:
    def escaped(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    notes = (" ".join(note.split()) for note in (describe_method(found), *found["warnings"]))
    lines = [r"% Needs \usepackage{booktabs,adjustbox}.", *(f"% {note}" for note in notes)]
    for table in comparison_tables(found):
        head, *rows = (rf"{line} \\" for line in _joined(table, escaped, " & "))
        lines += ["", r"\begin{table}", r"\centering", rf"\caption{{{escaped(table.title)}}}"]
        lines += [r"\begin{adjustbox}{max width=\linewidth}"]
        lines += [rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}", r"\toprule", head]
        lines += [r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        lines += [r"\end{adjustbox}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _joined(table: ReportTable, escaped: Callable[[str], str], between: str) -> list[str]:
    return [between.join(map(escaped, row)) for row in (table.header, *table.rows)]


def write_comparison(found: Comparison, folder: Path) -> None:
    """Write the tables as Markdown and LaTeX, and their unrounded figures as CSV."""
    (folder / "tables.md").write_text(as_markdown(found), encoding="utf-8")
    (folder / "tables.tex").write_text(as_latex(found), encoding="utf-8")
    for name in ("statistics", "cells", "gains", "curve"):
        if rows := found[name]:
            columns = {
                key: float if value is None else type(value) for key, value in rows[0].items()
            }
            table = Table(columns, ([row[key] for key in columns] for row in rows))
            FORMATS["csv"].write(folder / f"{name}.csv", table)
