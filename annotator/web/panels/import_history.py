"""The list of imports, undoing one of them, and declaring one a base corpus."""

from typing import Any

import streamlit as st

from annotator.operations.imports import declare_base, list_imports, undo_import
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.job_panel import job_panel, start
from corpus.imports.history import PastImport
from corpus.imports.undoing import Undone, consequences
from corpus.language import N_, _

BASE_MEANS = N_(
    "A base corpus keeps its name, text and labels, and the models learn from it. The target, the "
    "forecast and kappa count only your new pairs."
)


def show_imports(visit: Visit) -> None:
    imports = list_imports(visit.call)
    if not imports:
        st.caption(_("Nothing has been imported yet."))
        return
    show_table(list(map(_row, imports)))
    standing = {past.id: past for past in imports if not past.undone_at}
    chosen = st.selectbox(
        _("Import to undo"),
        standing,
        index=None,
        format_func=lambda number: f"{number}. {standing[number].name}",
        placeholder="–",
        key=f"undo-among-{len(imports)}-{len(standing)}",
    )
    if chosen is not None:
        with showing_errors():
            _offer_undo(visit, chosen)
    job_panel(visit, "undo_import", _show_result, retry=False)
    if of_pairs := {id_: past for id_, past in standing.items() if past.pairs}:
        with st.expander(_("Make an import a base corpus")), showing_errors():
            _offer_base(visit, of_pairs)


def _offer_base(visit: Visit, imports: dict[int, PastImport]) -> None:
    st.caption(_(BASE_MEANS))
    chosen = st.selectbox(
        _("File"), imports, format_func=lambda number: f"{number}. {imports[number].name}"
    )
    name = st.text_input(
        _("Its name, or nothing for an ordinary import"), imports[chosen].base or ""
    )
    if st.button(_("Save")):
        declare_base(visit.call, {"id": chosen, "name": name})
        st.rerun()


def _row(past: PastImport) -> dict[str, object]:
    return {
        _("Number"): str(past.id),
        _("File"): past.name,
        _("When"): shown_time(past.at),
        _("Articles"): past.articles,
        _("Pairs"): past.pairs,
        _("Annotators' labels"): past.labels,
        _("Base corpus"): past.base or "",
        _("Undone"): shown_time(past.undone_at) if past.undone_at else "",
    }


def _offer_undo(visit: Visit, number: int) -> None:
    planned = undo_import(visit.call, {"id": number, "dry_run": True})
    st.warning("\n\n".join(map(literal, consequences(planned))))
    if st.button(_("Undo this import"), type="primary"):
        start(visit, "undo_import", {"id": number})


def _show_result(result: dict[str, Any]) -> None:
    if not result["dry_run"]:
        lines = [_("Undid the import of {name}.", **result), *consequences(Undone(**result))]
        st.success("\n\n".join(map(literal, lines)))
