"""The outlets: how each is doing, adding one, and keeping one out of the corpus."""

import streamlit as st
from pydantic import ValidationError

from annotator.operations import news
from annotator.web.job_panel import job_panel, start
from annotator.web.literal import literal
from annotator.web.times import shown_time
from annotator.web.visit import Visit, showing_errors
from corpus.errors import UserError
from corpus.language import N_, _
from corpus.validation import first_problem
from crawler.articles.overview import outlet_counts
from crawler.outlets.catalogue import Outlet
from crawler.outlets.settings import CrawlSettings, known_outlets, remove_outlet, save_outlet
from crawler.reasons import label

_LINES = {
    "site": N_("The site's address"),
    "name": N_("Name"),
    "body": N_("CSS selector of the article's text (optional)"),
    "lead": N_("CSS selector of its lead (optional)"),
    "drop": N_("CSS selector of what to leave out (optional)"),
}
_LISTS = {
    "feeds": N_("Feeds, one a line"),
    "sections": N_("Section pages, one a line"),
    "sitemaps": N_("Sitemaps, one a line"),
}


def show_outlets(visit: Visit) -> None:
    st.dataframe(
        [
            {
                _("Outlet"): one.host,
                _("Name"): one.name,
                _("Crawled"): one.stored,
                _("Last success"): shown_time(one.last_success) if one.last_success else "",
                _("Failures"): "; ".join(f"{label(why)}: {n}" for why, n in one.failures.items()),
            }
            for one in news.outlets(visit.call)
        ],
        hide_index=True,
    )
    with st.expander(_("Add or change an outlet")), showing_errors():
        _edit(visit)
    with st.expander(_("Keep an outlet out of the corpus")), showing_errors():
        _exclude(visit)


def _edit(visit: Visit) -> None:
    known = known_outlets(visit.workspace)
    host = st.selectbox(_("Change"), list(known), index=None, placeholder=_("A new outlet"))
    now = known[host].model_dump() if host else {}
    with st.form(f"outlet-{host}", border=False):
        left, right = st.columns(2)
        typed: dict[str, object] = {
            key: left.text_input(_(title), now.get(key, "")) for key, title in _LINES.items()
        }
        for key, title in _LISTS.items():
            typed[key] = right.text_area(_(title), "\n".join(now.get(key, ()))).split()
        if st.form_submit_button(_("Save the outlet")):
            try:
                outlet = Outlet.model_validate(typed)
            except ValidationError as error:
                raise UserError(first_problem(error)) from None
            if outlet.host in known and outlet.host != host:
                raise UserError(_("{name} is known already. Choose it above.", name=outlet.host))
            save_outlet(visit.workspace, outlet)
            st.success(literal(_("Saved {name}.", name=outlet.host)))
    for own in CrawlSettings.load(visit.workspace).outlets:
        if st.button(literal(_("Remove {name}", name=own.host)), key=f"remove-{own.host}"):
            remove_outlet(visit.workspace, own.host)
            st.rerun()


def _exclude(visit: Visit) -> None:
    st.caption(_("Its pairs leave the queue and the exports. Their labels are kept."))
    counts = outlet_counts(visit.workspace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        host = st.selectbox(_("Outlet"), list(counts), index=None, placeholder=_("Choose outlets"))
        if host is not None:
            excluded = counts[host][1]
            if st.button(_("Take it back in") if excluded else _("Exclude it")):
                start(visit, "exclude", {"outlet": host, "excluded": not excluded})
    if out := [host for host, (_articles, excluded) in counts.items() if excluded]:
        st.markdown(literal(_("Excluded: {names}", names=", ".join(out))))
    job_panel(visit, "exclude")
