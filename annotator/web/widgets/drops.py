"""Why things were left out."""

from collections.abc import Mapping

from annotator.web.widgets.figures import show_table
from corpus.imports.incoming import DROP_REASONS
from corpus.language import _
from crawler import reasons
from crawler.mining import reasons as mining

_WORDS = reasons.LABELS | DROP_REASONS | mining.LABELS


def show_drops(dropped: Mapping[str, int]) -> None:
    rows = [
        {_("Left out"): count, _("Reason"): _(_WORDS.get(reason, reason))}
        for reason, count in dropped.items()
        if count
    ]
    show_table(rows)
