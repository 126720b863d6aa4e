"""The answers that did not count, as their author and the lead see them."""

import streamlit as st

from annotator.operations import set_aside
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, fragment
from annotator.web.widgets.figures import show_table
from corpus.labelling.set_aside import Cause, SetAside
from corpus.language import N_, _
from corpus.relations import TITLES

_CAUSES: dict[Cause, str] = {
    "fault": N_("The server failed"),
    "malformed": N_("The server could not read it"),
    "refused": N_("Refused"),
    "late": N_("The round had closed"),
}
_ANSWERS = {str(name): title for name, title in TITLES.items()}
_ANSWERS |= {"yes": N_("Paraphrase"), "no": N_("Not a paraphrase")}


def _title(answers: list[SetAside]) -> str:
    return _("Answers that did not count: {count:,}", count=len(answers))


@fragment(run_every=30)
def show_own_set_aside(visit: Visit) -> None:
    if not (answers := set_aside.own_set_aside(visit.call)):
        return
    with st.expander(_title(answers), icon=":material/report:"):
        show_table(
            {
                _("Time"): shown_time(one.at),
                _("Pair"): " / ".join(dict.fromkeys(one.sentences or ())),
                _("Answer"): _(_ANSWERS[one.answer]) if one.answer in _ANSWERS else "",
                _("Reason"): one.detail,
            }
            for one in answers
        )
        if st.button(_("Clear this list")):
            set_aside.dismiss_own_set_aside(visit.call, {"ids": [one.id for one in answers]})
            st.rerun()


def show_all_set_aside(visit: Visit) -> None:
    if not (answers := set_aside.all_set_aside(visit.call)):
        return
    failed = any(one.cause == "fault" for one in answers)
    with st.expander(_title(answers), expanded=failed, icon=":material/report:"):
        show_table(
            {
                _("Time"): shown_time(one.at),
                _("Name"): one.person,
                _("Pair"): f"#{one.pair}" if one.pair else "",
                _("Reason"): _(_CAUSES[one.cause]),
                _("They were told"): one.detail,
            }
            for one in answers
        )
        if failed:
            st.caption(_("The server's log has the fault. Once it is mended, store them again."))
        with st.container(horizontal=True):
            if failed and st.button(_("Store them again")):
                stored = set_aside.retry_set_aside(visit.call)
                st.toast(_("Answers stored: {count:,}", count=stored))
                st.rerun()
            if st.button(_("Clear this list")):
                set_aside.dismiss_set_aside(visit.call, {"ids": [one.id for one in answers]})
                st.rerun()
