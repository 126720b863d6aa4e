"""Importing pairs and labels, with a preview and a choice of columns, and undoing any import."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic import TypeAdapter

from annotator.web.navigation import page_link
from annotator.web.panels.import_history import BASE_MEANS, show_imports
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.column_choice import ask_reading_options, choose_columns
from annotator.web.widgets.drops import show_drops
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from annotator.web.widgets.uploads import keep_uploads
from corpus.formats.files.vnpara import files_in
from corpus.formats.options import TITLES, USES, describe_label_words
from corpus.imports.bases import VNPARA
from corpus.imports.changes import Imported
from corpus.language import _


def show(visit: Visit) -> None:
    new, earlier = st.tabs([_("Import a file"), _("Earlier imports")])
    with new:
        st.caption(
            _(
                "TSV, CSV, Excel, JSON Lines, Parquet, MRPC, an export of Label Studio, doccano, "
                "Prodigy, Argilla or Potato, or vnPara's three files together. All of it is "
                "imported, or none."
            )
        )
        if uploads := st.file_uploader(_("Files"), accept_multiple_files=True):
            with showing_errors():
                _choose(visit, keep_uploads(visit, uploads))
        # A retry would use the old options, not those that were corrected above.
        job_panel(visit, "import_pairs", _show_result, retry=False)
    with earlier:
        show_imports(visit)


def _choose(visit: Visit, path: Path) -> None:
    with st.expander(_("More options: label words, annotator, sheet and encoding")):
        options = ask_reading_options(path)
        # These are emptied for other files, where they would change labels unasked.
        as_votes = st.checkbox(
            _("These are annotators' own labels, and none of them is final"), key=f"{path}-votes"
        )
        replace = st.checkbox(_(TITLES["replace"]), key=f"{path}-replace")
    as_votes = as_votes or bool(options.annotator_name)
    chosen = choose_columns(path, options)
    citation = st.text_input(_("How a release should cite these pairs (optional)"))
    base = st.text_input(
        _("Base corpus (optional)"),
        VNPARA if path.is_dir() and "label" in files_in(path) and not as_votes else "",
        help=_(BASE_MEANS),
        placeholder=_("The name of the published corpus that you are expanding"),
        key=f"{path}-base",
    )
    if name := options.annotator_name:
        notice = _(
            "These labels are {name}'s, and replace any imported for them on the same pairs.",
            name=name,
        )
        st.info(literal(notice))
    with st.container(horizontal=True):
        store = st.button(_("Import"), type="primary", disabled=not chosen)
        check = st.button(_("Check without importing"), disabled=not chosen)
    if chosen and (store or check):
        wanted = {"path": path, "options": asdict(chosen), "citation": citation, "dry_run": check}
        start(
            visit, "import_pairs", wanted | {"as_votes": as_votes, "replace": replace, "base": base}
        )


def _show_result(result: dict[str, Any]) -> None:
    done = TypeAdapter(Imported).validate_python(result)
    lines = [
        _("Checked {file}; nothing was stored.", file=done.file)
        if done.dry_run
        else _("Imported {file}.", file=done.file),
        _("Rows: {rows:,}. New pairs: {new_pairs:,}. Conflicts: {conflicts:,}.", **result),
    ]
    if done.annotators:
        lines.append(_("Annotators' labels: {labels:,}.", labels=done.labels))
    if done.base:
        lines.append(_("They are the base corpus {base}.", base=done.base))
    if done.corrected:
        lines.append(_("Corrected final labels: {corrected:,}.", corrected=done.corrected))
    (st.info if done.dry_run else st.success)(literal(" ".join(lines)))
    uses = "; ".join(f"{one.name} → {_(USES[one.used_as or 'ignore'])}" for one in done.columns)
    st.caption(literal(". ".join(filter(None, (uses, describe_label_words(done.label_words))))))
    show_warnings(result)
    show_drops(done.dropped)
    if done.annotators and not done.dry_run:
        st.markdown(literal(_("Annotators: {names}", names=", ".join(done.annotators))))
        page_link("dashboard", _("See their agreement"))
