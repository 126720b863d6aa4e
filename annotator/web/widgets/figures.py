"""Headline figures, tables and charts, with numbers in the reader's notation."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import streamlit as st

from annotator.web.text.literal import literal
from corpus.language import notation, number

_ROWS_IN_VIEW = 25
_SCROLLING_HEIGHT = 600


class Markdown(str):
    """A cell that is formatted on purpose. Any other is shown exactly as it is."""


def show_figures(figures: Mapping[str, int]) -> None:
    # Not columns, which would rather cut a figure off than start another line.
    with st.container(horizontal=True, key="figures"):
        for name, figure in figures.items():
            st.metric(name, number(figure), border=True, width="content")


def show_table(rows: Iterable[Mapping[str, object]]) -> None:
    """Show the rows, if there are any. `st.dataframe` is no choice: its menus are in English."""
    cells = [{literal(heading): _cell(value) for heading, value in row.items()} for row in rows]
    if cells:
        is_long = len(cells) > _ROWS_IN_VIEW
        st.table(cells, hide_index=True, height=_SCROLLING_HEIGHT if is_long else "content")


def _cell(value: object) -> str:
    if isinstance(value, Markdown):
        return str(value)
    return literal(number(value) if value is None or isinstance(value, Integral) else value)


def show_chart(chart: Any, *, height: int) -> None:
    marks = notation()
    numbers = {"decimal": marks.decimal, "thousands": marks.thousands}
    locale = {"number": numbers | {"grouping": [3], "currency": ["", ""]}}
    st.altair_chart(chart.configure(locale=locale), height=height)
