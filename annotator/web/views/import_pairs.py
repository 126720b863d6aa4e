"""Importing pairs and labels, with a preview and a choice of columns."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotator.web.drops import show_drops
from annotator.web.job_panel import job_panel, start
from annotator.web.literal import literal
from annotator.web.navigation import page_link
from annotator.web.uploads import keep_uploads
from annotator.web.visit import Visit, showing_errors
from corpus.formats.grid import ReadOptions
from corpus.formats.mapping.columns import Columns
from corpus.formats.reading import preview
from corpus.language import _


def show(visit: Visit) -> None:
    st.caption(
        _(
            "TSV, CSV, Excel, JSON Lines, Parquet, MRPC, an export of Label Studio or doccano, or "
            "vnPara's three files together. All of it is imported, or none."
        )
    )
    if uploads := st.file_uploader(_("Files"), accept_multiple_files=True):
        with showing_errors():
            _choose(visit, _on_disk(visit, uploads))
    # A retry would use the old options, not those that were corrected above.
    job_panel(visit, "import_pairs", _show_result, retry=False)


def _on_disk(visit: Visit, uploads: list[UploadedFile]) -> Path:
    """The page runs again at each click, and should not write the files again."""
    key = "upload-" + "-".join(upload.file_id for upload in uploads)
    if key not in st.session_state or not st.session_state[key].exists():
        st.session_state[key] = keep_uploads(visit.workspace, uploads)
    return Path(st.session_state[key])


def _choose(visit: Visit, path: Path) -> None:
    with st.expander(_("More options: label words, annotator, sheet and encoding")):
        options = _reading_options(path)
    columns, rows = preview(path, options)
    headings = [f"{number}. {name}" for number, name in enumerate(columns.names, 1)]
    st.dataframe([dict(zip(headings, row, strict=False)) for row in rows], hide_index=True)
    chosen = _columns(columns, headings, options, key=str(path))
    for warning in preview(path, chosen)[0].warnings:
        st.warning(literal(warning))
    as_votes = st.checkbox(_("These are annotators' own labels, and none of them is final"))
    citation = st.text_input(_("How a release should cite these pairs (optional)"))
    if name := chosen.annotator_name:
        notice = _(
            "These labels are {name}'s, and replace any imported for them on the same pairs.",
            name=name,
        )
        st.info(literal(notice))
    with st.container(horizontal=True):
        store = st.button(_("Import"), type="primary")
        check = st.button(_("Check without importing"))
    if store or check:
        wish = {"path": path, "options": asdict(chosen), "citation": citation, "dry_run": check}
        start(visit, "import_pairs", wish | {"as_votes": as_votes or bool(chosen.annotator_name)})


def _reading_options(path: Path) -> ReadOptions:
    left, right = st.columns(2)

    def words(typed: str) -> tuple[str, ...]:
        return tuple(word.strip() for word in typed.split(",") if word.strip())

    yes = left.text_input(_named(_("Other words that mean paraphrase, separated by commas"), "yes"))
    no = right.text_input(_named(_("Other words that mean not a paraphrase"), "no"))
    unlabelled = left.text_input(_named(_("Other words that mean no label"), "unlabelled"))
    # Emptied for other files: a name left over would put one person's labels in another's place.
    annotator = right.text_input(_named(_("Who gave all of these labels"), "by"), key=f"{path}-by")
    headers = {None: _("Find it"), True: _("The first row"), False: _("There is none")}
    return ReadOptions(
        yes=words(yes),
        no=words(no),
        unlabelled=words(unlabelled),
        annotator_name=annotator.strip() or None,
        sheet=left.text_input(_named(_("Sheet"), "sheet")) or None,
        encoding=right.text_input(_named(_("Encoding"), "encoding"), placeholder="cp1258") or None,
        header=left.selectbox(_("Header"), headers, format_func=headers.__getitem__),
        underscores=right.checkbox(_named(_("Words are joined_by_underscores"), "underscores")),
    )


def _named(title: str, flag: str) -> str:
    """A reader's message names the command's flag, so its field shows that too."""
    return f"{title} `--{flag}`"


def _columns(columns: Columns, headings: list[str], options: ReadOptions, key: str) -> ReadOptions:
    """Only a choice that differs from what was found is passed on."""
    places = list(range(len(headings)))
    first, second = columns.sentences or (None, None)
    roles = {
        "sentence1": (_("Sentence 1"), first),
        "sentence2": (_("Sentence 2"), second),
        "label": (_("Label"), columns.roles.get("label")),
        "annotator": (_("Annotators"), columns.roles.get("annotator")),
        "group": (_("Group"), columns.roles.get("group")),
    }
    changes: dict[str, Any] = {}
    for column, (role, (title, found)) in zip(st.columns(len(roles)), roles.items(), strict=True):
        chosen = column.selectbox(
            _named(title, role),
            [None, *places],
            index=0 if found is None else found + 1,
            format_func=lambda place: "–" if place is None else headings[place],
            key=f"{key}-{role}-{found}-{headings}",
        )
        if chosen != found:
            changes[role] = "" if chosen is None else str(chosen + 1)
    voters = st.multiselect(
        _named(_("Columns that each hold one annotator's labels"), "annotator-column"),
        places,
        default=list(columns.annotators),
        format_func=headings.__getitem__,
        placeholder="–",
    )
    if voters != list(columns.annotators):
        changes["annotator_columns"] = tuple(str(place + 1) for place in voters)
    return replace(options, **changes)


def _show_result(result: dict[str, Any]) -> None:
    counts = _(
        "Rows: {rows:,}. New pairs: {new_pairs:,}. Conflicts: {conflicts:,}.",
        **result,
    )
    if result["annotators"]:
        counts += " " + _("Annotators' labels: {labels:,}.", **result)
    if result["dry_run"]:
        st.info(literal(f"{_('Checked {file}; nothing was stored.', **result)} {counts}"))
    else:
        st.success(literal(f"{_('Imported {file}.', **result)} {counts}"))
    for warning in result["warnings"]:
        st.warning(literal(warning))
    show_drops(result["dropped"])
    if result["annotators"] and not result["dry_run"]:
        st.markdown(literal(_("Annotators: {names}", names=", ".join(result["annotators"]))))
        page_link("dashboard", _("See their agreement"))
