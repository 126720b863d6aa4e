"""Importing pairs and labels, with a preview and a choice of columns, and undoing any import."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from annotator.web.navigation import page_link
from annotator.web.panels.import_history import BASE_MEANS, show_imports
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.column_choice import choose_columns
from annotator.web.widgets.drops import show_drops
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from annotator.web.widgets.uploads import keep_uploads
from corpus.formats.files.vnpara import files_in
from corpus.formats.grid import ReadOptions
from corpus.formats.options import TITLES, USES, describe_label_words
from corpus.imports.bases import VNPARA
from corpus.language import _
from corpus.relations import PARAPHRASES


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


def _show_result(result: dict[str, Any]) -> None:
    counts = _(
        "Rows: {rows:,}. New pairs: {new_pairs:,}. Conflicts: {conflicts:,}.",
        **result,
    )
    if result["annotators"]:
        counts += " " + _("Annotators' labels: {labels:,}.", **result)
    if result.get("base"):
        counts += " " + _("They are the base corpus {base}.", **result)
    if result.get("corrected"):
        counts += " " + _("Corrected final labels: {corrected:,}.", **result)
    if result["dry_run"]:
        st.info(literal(f"{_('Checked {file}; nothing was stored.', **result)} {counts}"))
    else:
        st.success(literal(f"{_('Imported {file}.', **result)} {counts}"))
    # Jobs that ended under an older version have no account of their columns.
    if columns := result.get("columns"):
        uses = "; ".join(
            f"{one['name']} → {_(USES[one['used_as'] or 'ignore'])}" for one in columns
        )
        st.caption(literal(f"{uses}. {describe_label_words(result['label_words'])}"))
    show_warnings(result)
    show_drops(result["dropped"])
    if result["annotators"] and not result["dry_run"]:
        st.markdown(literal(_("Annotators: {names}", names=", ".join(result["annotators"]))))
        page_link("dashboard", _("See their agreement"))
