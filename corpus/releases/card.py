"""The dataset card and its chart."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.reports.audit import BINS
from corpus.text.spelling import display_text

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$&#!~]")


def write_card(folder: Path, manifest: dict[str, Any]) -> None:
    templates = Environment(trim_blocks=True, undefined=StrictUndefined, keep_trailing_newline=True)
    templates.filters |= {
        "plain": lambda text: _MARKDOWN.sub(r"\\\g<0>", display_text(text)),
        "figure": lambda value: "undefined" if value is None else f"{value:.3f}",
    }
    template = templates.from_string(Path(__file__).with_name("card.md").read_text("utf-8"))
    has_folds = (folder / "folds.tsv").exists()
    card = template.render(manifest, low=LOW_OVERLAP, high=HIGH_OVERLAP, has_folds=has_folds)
    (folder / "README.md").write_text(card, encoding="utf-8", newline="")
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
