"""Putting a screen into a Streamlit page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, Literal

import streamlit as st

from annotator.operations.lookups.labelling import current_guideline
from annotator.operations.lookups.own import lasting_identity, version_last_followed
from annotator.web.navigation import PAGES
from annotator.web.room.words import WORDS
from annotator.web.text.guideline_html import guideline_html
from annotator.web.visit import Visit
from corpus.labelling.round_names import default_names
from corpus.language import _

_FOLDER = Path(__file__).parent
DESK_MODULES = ("api", "keys", "text", "outbox", "supply", "desk")
_ROOM_MODULES = (*DESK_MODULES, "answers", "input", "panels", "screen")
_OWN_MODULES = {"label": ("history", "label"), "adjudicate": ("adjudicate",)}
_LINKS_BETWEEN_MODULES = re.compile(r"^import .*\n|^export (?!default)", re.MULTILINE)
_SECTION = re.compile(r"<!-- (\w+) -->")


def show_room(visit: Visit, screen: Literal["label", "adjudicate"], **more: str | int) -> None:
    """Draw the labelling or the adjudication screen."""
    show_screen(visit, _room(screen), WORDS[screen], **more)


def show_screen(visit: Visit, component: Any, words: Mapping[str, str], **more: str | int) -> None:
    """Draw a `make_component` for this person. It starts afresh when a value in `more` changes."""
    person, guideline = visit.person, current_guideline(visit.call)
    data = {
        "owner": lasting_identity(visit.call),
        "person": person.id,
        "language": person.language,
        "text": {name: _(message) for name, message in words.items()},
        "guideline": guideline_html(guideline.text(person.language)),
        "guidelineVersion": guideline.version,
        "followedVersion": version_last_followed(visit.call),
        "roundNames": default_names(),
        "gated": PAGES[visit.page].reveals_labels,
        **more,
    }
    key = "-".join(map(str, ["room", visit.page, person.id, *more.values()]))
    component(data=data, key=key, on_stale_change=lambda: None)


def make_component(name: str, *, html: str, css: str, modules: Iterable[str]) -> Any:
    """Register a screen. A component is one script, so name its modules in the order needed."""
    script = _LINKS_BETWEEN_MODULES.sub("", read(*(f"{module}.js" for module in modules)))
    return st.components.v2.component(f"sanh_{name}", html=html, css=css, js=script)


def read(*names: str) -> str:
    """Return the text of these files in this folder, joined."""
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


@cache
def _room(screen: str) -> Any:
    html = Template(read("room.html")).substitute(_sections(read(f"{screen}.html")))
    modules = (*_ROOM_MODULES, *_OWN_MODULES[screen])
    return make_component(screen, html=html, css=read("room.css"), modules=modules)


def _sections(markup: str) -> Mapping[str, str]:
    parts = _SECTION.split(markup)
    return defaultdict(str, zip(parts[1::2], parts[2::2], strict=True))
