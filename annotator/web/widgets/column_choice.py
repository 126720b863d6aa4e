"""Asking how to read an uploaded table: its options, and what each column is used as."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from annotator.web.text.literal import literal
from annotator.web.widgets.figures import show_table
from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.mapping.columns import CHOSEN_ROLES, Columns
from corpus.formats.options import CHOICES, TITLES, USES, in_app_words
from corpus.formats.reading import preview
from corpus.language import _
from corpus.relations import PARAPHRASES

_SHOWN_ROWS = 8
_PER_LINE = 4
_MOST_COLUMNS = 60


def ask_reading_options(path: Path) -> ReadOptions:
    left, right = st.columns(2)

    def words(typed: str) -> tuple[str, ...]:
        return tuple(word.strip() for word in typed.split(",") if word.strip())

    commas = _("Several, separated by commas")
    yes = left.text_input(_(TITLES["yes"]), placeholder=commas)
    no = right.text_input(_(TITLES["no"]), placeholder=commas)
    unlabelled = left.text_input(_(TITLES["unlabelled"]), placeholder=commas)
    # Emptied for other files: a name left over would put one person's labels in another's place.
    annotator = right.text_input(_(TITLES["by"]), key=f"{path}-by")
    headers = {None: _("Find it"), True: _("The first row"), False: _("There is none")}
    return ReadOptions(
        yes=words(yes),
        no=words(no),
        unlabelled=words(unlabelled),
        annotator_name=annotator.strip() or None,
        sheet=left.text_input(_(TITLES["sheet"])) or None,
        encoding=right.text_input(_(TITLES["encoding"]), placeholder="cp1258") or None,
        header=left.selectbox(_("Header"), headers, format_func=headers.__getitem__),
        definition=right.selectbox(_(TITLES["definition"]), PARAPHRASES, index=1),
        names=words(
            right.text_input(_(TITLES["name"]), placeholder="1=Lan, 2=Tú", key=f"{path}-who")
        ),
        underscores=left.checkbox(_(TITLES["underscores"])),
    )


def choose_columns(path: Path, options: ReadOptions) -> ReadOptions | None:
    """Return the options with the lead's choices, or None while a question is open."""
    found, rows = preview(path, options)
    headings = [f"{number}. {name}" for number, name in enumerate(found.names, 1)]
    shown = [dict(zip(headings, map(_text, row), strict=False)) for row in rows[:_SHOWN_ROWS]]
    show_table(shown)
    st.markdown(f"**{_('What each column is used as')}**")
    uses = _uses(found, headings, key=f"{path}-{headings}")
    is_changed = uses != found.uses()
    if found.question and not is_changed:
        st.warning(literal(in_app_words(found.question)))
        if not (
            found.sentences
            and st.checkbox(_("The columns are right as shown"), key=f"{path}-right")
        ):
            return None
    elif not is_changed:
        for warning in found.warnings:
            st.warning(literal(in_app_words(warning)))
        return options
    return _as_options(uses, len(headings), options)


def _text(cell: str) -> str:
    return cell[:1000].encode(errors="replace").decode()


def _uses(found: Columns, headings: list[str], *, key: str) -> dict[int, str]:
    uses = found.uses()
    for place, heading in enumerate(headings[:_MOST_COLUMNS]):
        if place % _PER_LINE == 0:
            line = st.columns(_PER_LINE)
        use = uses.get(place, "ignore")
        choices = list(dict.fromkeys([*CHOICES, use]))
        uses[place] = line[place % _PER_LINE].selectbox(
            literal(heading[:60]),
            choices,
            index=choices.index(use),
            format_func=lambda name: _(USES[name]),
            key=f"{key}-{place}-{use}",
        )
    return {place: use for place, use in uses.items() if use != "ignore"}


def _as_options(uses: dict[int, str], width: int, options: ReadOptions) -> ReadOptions:
    """Spell every column out, so that the file is read exactly as the page shows it."""

    def numbers(use: str | None) -> tuple[str, ...]:
        return tuple(str(place + 1) for place in range(width) if uses.get(place) == use)

    chosen: dict[str, Any] = {}
    for role in ("sentence1", "sentence2", *CHOSEN_ROLES):
        if len(numbers(role)) > 1 or (role.startswith("sentence") and not numbers(role)):
            raise UserError(_("Choose exactly one column as “{use}”.", use=_(USES[role])))
        chosen[role] = "".join(numbers(role))
    chosen |= {"annotator_columns": numbers("annotator_column"), "ignore": numbers(None)}
    return replace(options, **chosen)
