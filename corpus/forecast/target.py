"""The `[target]` section of the settings: the corpus that the lead wants."""

import datetime
import re
from contextlib import suppress
from math import ceil
from typing import Annotated

from pydantic import BeforeValidator, Field

from corpus.workspace.settings import Section

LARGEST_SIZE = 10_000_000


def _fraction(typed: object) -> object:
    """Read "40%" and "0,4" as 0.4."""
    if not isinstance(typed, str):
        return typed
    number = typed.strip().replace(",", ".")
    return float(number[:-1]) / 100 if number.endswith("%") else number


def _day(typed: object) -> object:
    """Read a date with the day first, as in Vietnam, beside the year first."""
    if isinstance(typed, str):
        with suppress(ValueError):
            day, month, year = map(int, re.split(r"[/.-]", typed))
            if year > 999:
                return datetime.date(year, month, day)
    return typed or None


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
