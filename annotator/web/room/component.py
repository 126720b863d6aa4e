"""Putting a screen into a Streamlit page."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, Literal

import streamlit as st

from annotator.web.guideline_html import guideline_html
from annotator.web.room.words import WORDS
from annotator.web.visit import Visit
from corpus.accounts.people import lasting_identity
from corpus.labelling.guidelines import current_guideline
from corpus.language import _

Screen = Literal["label", "adjudicate"]

_FOLDER = Path(__file__).parent
_SHARED_MODULES = ("api", "keys", "text", "outbox", "supply", "screen")
_LINKS_BETWEEN_MODULES = re.compile(r"^import .*\n|^export (?!default)", re.MULTILINE)
_SECTION = re.compile(r"<!-- (\w+) -->")


def show_room(visit: Visit, screen: Screen, **more: str) -> None:
    person, guideline = visit.person, current_guideline(visit.workspace)
    data = {
        "owner": lasting_identity(visit.workspace, person.id),
        "person": person.id,
        "language": person.language,
        "text": {name: _(message) for name, message in WORDS[screen].items()},
        "guideline": guideline_html(guideline.text(person.language)),
        "guidelineVersion": guideline.version,
        **more,
    }
    key = "-".join(["room", screen, str(person.id), *more.values()])
    _component(screen)(data=data, key=key, on_stale_change=lambda: None)


@cache
def _component(screen: Screen) -> Any:
    # A component is one script, so the modules are joined in the order in which they are needed.
    modules = (_read(f"{name}.js") for name in (*_SHARED_MODULES, screen))
    return st.components.v2.component(
        f"sanh_{screen}",
        html=Template(_read("room.html")).substitute(_sections(_read(f"{screen}.html"))),
        css=_read("room.css"),
        js=_LINKS_BETWEEN_MODULES.sub("", "\n".join(modules)),
    )


def _sections(markup: str) -> Mapping[str, str]:
    parts = _SECTION.split(markup)
    return defaultdict(str, zip(parts[1::2], parts[2::2], strict=True))


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
