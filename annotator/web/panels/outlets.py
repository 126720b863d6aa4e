"""The outlets: how each is doing, trying them, adding one, and keeping one out of the corpus."""

from datetime import datetime
from typing import Any

import streamlit as st

from annotator.operations import outlets
from annotator.operations.lookups.news import crawl_settings, known_outlets, outlet_counts
from annotator.web.text.literal import literal, show_text
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.job_panel import job_panel, start
from corpus.language import N_, _, day, number
from crawler.outlets.catalogue import shipped_outlets
from crawler.reasons import label

# What to say after the page has been drawn again with the changed outlets.
_NOTICE = "outlets.notice"
_LINES = {
    "site": N_("The site's address"),
    "name": N_("Name"),
    "body": N_("CSS selector of the article's text (optional)"),
    "lead": N_("CSS selector of its lead (optional)"),
    "drop": N_("CSS selector of what to leave out (optional)"),
    "moved_to": N_("Where it has moved to, if it is now part of another site (optional)"),
}
_LISTS = {
    "feeds": N_("Feeds, one a line"),
    "sections": N_("Section pages, one a line"),
    "sitemaps": N_("Sitemaps, one a line"),
}


def show_outlets(visit: Visit) -> None:
    show_table(
        [
            {
                _("Outlet"): one.host,
                _("Name"): one.name,
                _("Excluded"): "✓" if one.excluded else "",
                _("Crawled"): one.stored,
                _("Last success"): shown_time(one.last_success) if one.last_success else "",
                _("Failures"): "; ".join(
                    f"{label(why)}: {number(n)}" for why, n in one.failures.items()
                ),
            }
            for one in outlets.list_outlets(visit.call)
        ]
    )
    with st.expander(_("Try the outlets")), showing_errors():
        _try(visit)
    with st.expander(_("Add or change an outlet")), showing_errors():
        _edit(visit)
    with st.expander(_("Keep an outlet out of the corpus")), showing_errors():
        _exclude(visit)


def _try(visit: Visit) -> None:
    st.caption(_("Fetches one feed and one article of each outlet, and stores nothing."))
    known = list(known_outlets(visit.call))
    chosen = st.multiselect(
        _("Outlets to try"), known, placeholder=_("Every outlet"), select_all=False
    )
    if st.button(_("Try them")):
        start(visit, "check_outlets", {"outlets": chosen})
    job_panel(visit, "check_outlets", _show_trials)


def _show_trials(result: dict[str, Any]) -> None:
    for trial in sorted(result["outlets"], key=lambda one: (one["ok"], not one["advice"])):
        with st.container(border=True, gap="xsmall"):
            if trial["ok"]:
                st.success(literal(_("{host} works.", **trial)))
            else:
                st.error(literal(_("{host} gave no article.", **trial)))
            if trial["listing"]:
                st.caption(literal(_("Links in {listing}: {links:,}", **trial)))
            if trial["ok"]:
                published = trial["published"] and day(datetime.fromisoformat(trial["published"]))
                facts = (trial["article"], trial["title"], published)
                st.caption(literal(" · ".join(filter(None, facts))))
                with st.container(height=120, border=False):
                    show_text(" ".join(trial["sentences"]))
            for advice in trial["advice"]:
                st.warning(literal(advice))


def _edit(visit: Visit) -> None:
    known = known_outlets(visit.call)
    if notice := st.session_state.pop(_NOTICE, None):
        st.success(literal(notice))
    host = st.selectbox(_("Change"), list(known), index=None, placeholder=_("A new outlet"))
    now = known[host].model_dump() if host else {}
    with st.form(f"outlet-{host}-{len(known)}", border=False):
        left, right = st.columns(2)
        typed: dict[str, object] = {
            key: left.text_input(_(title), now.get(key, "")) for key, title in _LINES.items()
        }
        for key, title in _LISTS.items():
            typed[key] = right.text_area(_(title), "\n".join(now.get(key, ()))).split()
        if st.form_submit_button(_("Save the outlet")):
            saved = outlets.save_outlet(visit.call, {"outlet": typed, "changing": host})
            _redraw(_("Saved {name}.", name=saved))
    counts = outlet_counts(visit.call)
    with st.container(horizontal=True):
        for own in crawl_settings(visit.call).outlets:
            with st.popover(literal(_("Remove {name}", name=own.host))):
                _remove(visit, own.host, counts)


def _remove(visit: Visit, host: str, counts: dict[str, tuple[int, bool]]) -> None:
    if host in {one.host for one in shipped_outlets()}:
        st.markdown(_("Your changes go, and the entry that came with Sánh applies again."))
    else:
        st.markdown(_("It leaves the list of outlets, and the repeated crawl."))
    articles = sum(
        n for name, (n, out) in counts.items() if f".{name}".endswith(f".{host}") and not out
    )
    also_exclude = False
    if articles:
        st.markdown(
            _("Its articles ({count:,}) and their pairs stay in the corpus.", count=articles)
        )
        also_exclude = st.checkbox(_("Keep them out of the corpus too"), key=f"out-{host}")
    if st.button(_("Remove it"), key=f"remove-{host}", type="primary"):
        if also_exclude:
            start(visit, "exclude", {"outlet": host, "excluded": True})
        outlets.remove_outlet(visit.call, {"host": host})
        _redraw(_("Removed {name}.", name=host))


def _redraw(notice: str) -> None:
    st.session_state[_NOTICE] = notice
    st.rerun()


def _exclude(visit: Visit) -> None:
    st.caption(
        _(
            "Its pairs and those of its subdomains leave the queue and the exports. "
            "Their labels are kept."
        )
    )
    counts = outlet_counts(visit.call)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        host = st.selectbox(_("Outlet"), list(counts), index=None, placeholder=_("Choose outlets"))
        if host is not None:
            excluded = counts[host][1]
            if st.button(_("Take it back in") if excluded else _("Exclude it")):
                start(visit, "exclude", {"outlet": host, "excluded": not excluded})
    if out := [host for host, (_articles, excluded) in counts.items() if excluded]:
        st.markdown(literal(_("Excluded: {names}", names=", ".join(out))))
    job_panel(visit, "exclude", _show_moved)


def _show_moved(result: dict[str, Any]) -> None:
    st.success(_("Pairs withheld or given back: {pairs:,}.", **result))
