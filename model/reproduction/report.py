"""Runs the experiments, and writes each table as soon as it is known."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from corpus.workspace.atomic import atomic_file, atomic_folder
from model.base import Context
from model.datasets import check_trainable
from model.evaluation.cross_validation import Plan
from model.reproduction.experiments import Experiments, Row, Table
from model.reproduction.figures import draw_figures
from model.scorers import make_scorer

_WHY_THEY_DIFFER = """\
## Why the figures differ

The published columns are the papers' results on vnPara, whichever corpus was run here.

- The public vnPara has 3,083 pairs and the papers had 3,000, so even there the data differ. In the
  public one a threshold on word overlap is right about 97 times in 100, far above the published
  SVM. The papers give no such baseline, so whether their data was harder cannot be told.
- Words are segmented and tagged by underthesea, not by vnTokenizer and vnTagger, and the features
  are standardised. The papers give neither their SVM's settings nor their folds.
- The WordNet and the word frequencies of Dinh and Thanh are not used here. Princeton WordNet with
  Wiktionary's Vietnamese words, a list of synonym sets and the UD treebank stand in for them.
- The Siamese network is smaller than their 12 layers of 768 unless `--set network=paper` was
  given, and the encoder's vector is scaled to unit length. Their "BERT" is taken to be mBERT.
- The LSTM's word vectors are trained on the corpus; theirs were pretrained.
- The figures here pool the predictions of all folds; the papers average over folds.
"""


def reproduce(
    plan: Plan,
    folder: Path,
    *,
    papers: Sequence[str],
    encoders: Sequence[str],
    options: Mapping[str, object],
    context: Context,
) -> dict[str, Any]:
    """Write report.md, a TSV for each table, and PNGs. `options` are settings of `siamese`."""
    if options:
        make_scorer("siamese", options)
    for train, _test in plan.folds:
        check_trainable(train)
    experiments = Experiments(plan, context)
    tables: dict[str, Table] = {}
    figures: dict[str, str] = {}

    def write_report() -> None:
        with atomic_file(folder / "report.md") as draft:
            notes = [*plan.warnings, *experiments.notes]
            text = _markdown(plan, context.seed, list(tables.values()), figures, notes)
            draft.write_text(text, encoding="utf-8")

    write_report()
    for table in chain(
        experiments.bach() if "bach" in papers else (),
        experiments.dinh(encoders, options) if "dinh" in papers else (),
    ):
        tables[table.name] = table
        _write_tsv(table.rows, folder / f"{table.name}.tsv")
        write_report()
    if "dinh" in papers:
        method, bands = experiments.bands()
        _write_tsv([asdict(band) for band in bands], folder / "dinh-figures.tsv")
        with atomic_folder(folder) as draft:
            figures = draw_figures(bands, draft, method=method)
        write_report()
    unmeasured = [row["note"] for t in tables.values() for row in t.rows if row.get("note")]
    return {
        "n": len(plan.tested),
        "report": str(folder / "report.md"),
        "tables": {name: table.rows for name, table in tables.items()},
        "figures": [str(folder / name) for name in figures],
        "warnings": list(dict.fromkeys([*plan.warnings, *experiments.notes, *unmeasured])),
    }


def _write_tsv(rows: Sequence[Row], path: Path) -> None:
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def _markdown(
    plan: Plan, seed: int, tables: Sequence[Table], figures: Mapping[str, str], notes: Sequence[str]
) -> str:
    parts = [
        "# The papers' experiments on this corpus",
        f"{len(plan.tested):,} pairs, {len(plan.folds)} folds (grouping: {plan.grouping}), "
        f"seed {seed}. Rates are in per cent.",
        *(f"Note: {note}" for note in notes),
    ]
    for table in tables:
        columns = [column for column in table.rows[0] if column != "note"]
        lines = [
            [column.replace("_", " ").replace("f1", "F1") for column in columns],
            ["---"] * len(columns),
            *([_cell(row, column) for column in columns] for row in table.rows),
        ]
        causes = dict.fromkeys(row["note"] for row in table.rows if row.get("note"))
        parts += [f"## {table.title}", "\n".join(f"| {' | '.join(line)} |" for line in lines)]
        parts += [f"Not measured: {cause}" for cause in causes]
    if figures:
        parts += ["## Dinh and Thanh, Figures 4 to 7"]
        parts += [f"![{title}]({name})" for name, title in figures.items()]
        parts += [
            "For vnPara their text gives an F1 of 28.57 for paraphrases with an overlap from 0.1 "
            "to 0.2, and for non-paraphrases 99.71 below 0.1 and 0 from 0.5."
        ]
    return "\n\n".join([*parts, _WHY_THEY_DIFFER])


def _cell(row: Row, column: str) -> str:
    value = row[column]
    if value is None:
        return "-" if column.startswith("published") else "not measured"
    return f"{100 * value:.2f}" if isinstance(value, float) else str(value)
