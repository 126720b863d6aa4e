"""The dataset card and its chart."""

import re
import tomllib
from pathlib import Path
from typing import Any

from babel.lists import format_list
from jinja2 import Environment, StrictUndefined

from corpus.agreement.recheck import Recheck, describe_recheck
from corpus.exports.warnings import FEWEST_OF_A_CLASS
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.relations import PARAPHRASES
from corpus.releases.matching import LARGEST_GAP
from corpus.reports.audit import BINS, Audit
from corpus.reports.audit_report import label_giveaways, report_tables, verdict
from corpus.reports.comparison_tables import as_markdown
from corpus.reports.shortcuts import tried_cosine
from vietnamese.spelling import display_text

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$&#!~]")
_BIBTEX = re.compile(r"[&%$#_]")


def write_card(folder: Path, manifest: dict[str, Any]) -> None:
    templates = Environment(trim_blocks=True, undefined=StrictUndefined, keep_trailing_newline=True)
    templates.filters |= {
        "plain": lambda text: _MARKDOWN.sub(r"\\\g<0>", display_text(text)),
        "bibtex": lambda text: _BIBTEX.sub(r"\\\g<0>", re.sub(r"[\\{}`]", "", text)),
        "n": "{:,}".format,
        "figure": "{:.3f}".format,
        "percent": "{:.1%}".format,
        "count": lambda number, noun: f"{number:,} {noun}{'' if number == 1 else 's'}",
        "quoted": "“{}”".format,
        "listed": lambda items: format_list(list(map(str, items)), locale="en_GB"),
    }
    here, audit = Path(__file__).parent, Audit.from_json(manifest["audit"])
    card = templates.from_string((here / "card.md").read_text("utf-8")).render(
        manifest,
        words=tomllib.loads((here / "card.toml").read_text("utf-8")),
        total=audit.n,
        audit_tables=report_tables(audit),
        verdict=verdict(audit.shortcut_auc, with_cosine=tried_cosine(audit.shortcuts)),
        traces=label_giveaways(audit),
        paraphrase_relations=PARAPHRASES[manifest["selection"]["definition"]],
        has_folds=(folder / "folds.tsv").exists(),
        rechecked=[describe_recheck(Recheck(**one)) for one in manifest["rechecks"]],
        compared=manifest["comparison"] and as_markdown(manifest["comparison"]),
        low=LOW_OVERLAP,
        high=HIGH_OVERLAP,
        largest_gap=LARGEST_GAP,
        fewest=FEWEST_OF_A_CLASS,
    )
    (folder / "README.md").write_text(re.sub(r"\n{3,}", "\n\n", card), encoding="utf-8", newline="")
    _draw_overlap(folder / "overlap.png", manifest["histogram"])


def _draw_overlap(path: Path, histogram: dict[str, list[int]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "Word overlap", "ylabel": "Pairs", "xlim": (0, 1)})
    for key, label, shift in (("paraphrases", "Paraphrase", 0.3), ("others", "Other", 0.7)):
        centres = [(place + shift) / BINS for place in range(BINS)]
        axes.bar(centres, histogram[key], width=0.4 / BINS, label=label)
    axes.legend()
    figure.savefig(path, metadata={"Software": None})
