"""Word overlap in three bands: low holds the hard paraphrases, high the hard negatives."""

from typing import Any

from sqlalchemy import ColumnElement, case

from corpus.language import _
from db.tables.pairs import pairs

LOW_OVERLAP = 0.35
HIGH_OVERLAP = 0.6
# Above this, two sentences that mean the same are copies rather than paraphrases.
NEAR_COPY = 0.85
LOW, MIDDLE, HIGH = range(3)
BAND_NAMES = ("low", "middle", "high")
# The bars of a histogram of word overlap.
TENTHS = tuple(f"{low}–{low + 10}%" for low in range(0, 100, 10))


def overlap_band() -> ColumnElement[int]:
    """Return a column for queries on `pairs`: `LOW`, `MIDDLE` or `HIGH`."""
    return case((pairs.c.wor < LOW_OVERLAP, LOW), (pairs.c.wor > HIGH_OVERLAP, HIGH), else_=MIDDLE)


# These take numbers, arrays or a query's columns alike, and answer in kind.


def is_hard_paraphrase(wor: Any, label: Any) -> Any:
    return (wor < LOW_OVERLAP) & (label == 1)


def is_hard_negative(wor: Any, label: Any) -> Any:
    return (wor > HIGH_OVERLAP) & (label == 0)


def is_hard(wor: Any, label: Any) -> Any:
    return is_hard_paraphrase(wor, label) | is_hard_negative(wor, label)


def is_near_copy(wor: Any) -> Any:
    return wor > NEAR_COPY


def band_titles() -> dict[str, str]:
    titles = (
        _("Under {limit:.0%}", limit=LOW_OVERLAP),
        _("{low:.0%} to {high:.0%}", low=LOW_OVERLAP, high=HIGH_OVERLAP),
        _("Over {limit:.0%}", limit=HIGH_OVERLAP),
    )
    return dict(zip(BAND_NAMES, titles, strict=True))
