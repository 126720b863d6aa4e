"""The `[target]` section of the settings: the corpus that the lead wants."""

import datetime
import re
from contextlib import suppress
from math import ceil
from typing import Annotated

from pydantic import BeforeValidator, Field

from corpus.language import _
from corpus.workspace.settings import Section

LARGEST_SIZE = 10_000_000


def _fraction(typed: object) -> object:
    """Read "40%" and "0,4" as 0.4."""
    number = str(typed).strip().replace(",", ".")
    with suppress(ValueError):
        share = float(number[:-1]) / 100 if number.endswith("%") else float(number)
        if 0 <= share <= 1:
            return share
    raise ValueError(_("give a share from 0 to 1, such as 0.4 or 40%"))


def _day(typed: object) -> object:
    """Read a date with the day first, as in Vietnam, beside the year first."""
    if not (typed and isinstance(typed, str)):
        return typed or None
    with suppress(ValueError, OverflowError):
        first, month, last = map(int, re.split(r"[/.-]", typed))
        day, year = (last, first) if first > 999 else (first, last)
        if year > 999:
            return datetime.date(year, month, day)
    raise ValueError(_("give a day that exists, such as 30/6/2027 or 2027-06-30"))


Share = Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=1)]


class Target(Section):
    section = "target"

    size: int = Field(default=3000, ge=1, le=LARGEST_SIZE, description="Pairs with a final label.")
    paraphrase_share: Share = 0.4
    hard_share: Share = 0.3
    date: Annotated[datetime.date | None, BeforeValidator(_day)] = None

    @property
    def paraphrases(self) -> int:
        return ceil(round(self.size * self.paraphrase_share, 6))

    @property
    def hard(self) -> int:
        return ceil(round(self.size * self.hard_share, 6))
