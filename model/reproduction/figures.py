"""Figures 4 to 7 of Dinh and Thanh."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from model.evaluation.breakdown import Band


def draw_figures(bands: Sequence[Band], folder: Path, *, method: str) -> dict[str, str]:
    """Draw Figures 4 to 7, and return the title of each file."""

    def percent(rates: Sequence[float | None]) -> list[float | None]:
        return [None if rate is None else 100 * rate for rate in rates]

    figures: dict[int, tuple[str, str, Sequence[float | None]]] = {
        4: ("Paraphrases by word overlap", "pairs", [band.paraphrases for band in bands]),
        5: ("Non-paraphrases by word overlap", "pairs", [band.others for band in bands]),
        6: (f"F1 of paraphrases: {method}", "%", percent([b.paraphrase_f1 for b in bands])),
        7: (f"F1 of non-paraphrases: {method}", "%", percent([b.other_f1 for b in bands])),
    }
    titles = {}
    for number, (title, unit, values) in figures.items():
        figure = Figure(figsize=(8, 4), layout="constrained")
        axes = figure.subplots()
        bars = axes.bar([f"{b.low:.1f}-{b.high:.1f}" for b in bands], [v or 0 for v in values])
        axes.bar_label(bars, ["no pairs" if v is None else f"{v:.0f}" for v in values])
        axes.set(xlabel="word overlap rate (segmented words)", ylabel=unit)
        axes.set_title(title, parse_math=False)
        axes.margins(y=0.1)
        axes.spines[["top", "right"]].set_visible(False)
        name = f"dinh-figure-{number}.png"
        figure.savefig(folder / name, dpi=150)
        titles[name] = f"Figure {number}. {title}"
    return titles
