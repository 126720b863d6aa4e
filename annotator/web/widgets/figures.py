"""A row of headline figures."""

from collections.abc import Mapping

import streamlit as st


def show_figures(figures: Mapping[str, int | str]) -> None:
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, figure if isinstance(figure, str) else f"{figure:,}", border=True)
