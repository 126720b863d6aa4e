"""The app's pages: who may open each, and whether it reveals other people's labels."""

from dataclasses import dataclass

import streamlit as st

from corpus.accounts.people import Role
from corpus.language import N_, _


@dataclass(frozen=True, slots=True)
class Entry:
    """The page at /`name`, drawn by `show` in `annotator/web/views/<name>.py`."""

    name: str
    title: str
    icon: str
    role: Role
    reveals_labels: bool = False


SECTIONS = {
    "": [Entry("start", N_("Overview"), "home", "administrator")],
    N_("Labelling"): [
        Entry("label", N_("Label pairs"), "rule", "annotator"),
        Entry("write", N_("Write pairs"), "edit_note", "annotator"),
        Entry("guideline", N_("Guideline"), "menu_book", "annotator"),
        Entry("rounds", N_("Rounds"), "event_repeat", "administrator"),
        Entry("dashboard", N_("Dashboard"), "monitoring", "adjudicator", reveals_labels=True),
        Entry("adjudicate", N_("Adjudicate"), "balance", "adjudicator", reveals_labels=True),
    ],
    N_("Corpus"): [
        Entry("collect", N_("Collect news"), "newspaper", "administrator"),
        Entry("topics", N_("Topics"), "category", "administrator"),
        Entry("import_pairs", N_("Import pairs"), "upload", "administrator", reveals_labels=True),
        Entry("browse", N_("Browse"), "search", "adjudicator", reveals_labels=True),
        Entry("audit", N_("Audit"), "fact_check", "administrator", reveals_labels=True),
        Entry("export", N_("Export"), "download", "administrator", reveals_labels=True),
    ],
    N_("Models"): [
        Entry("models", N_("Train and score"), "neurology", "administrator", reveals_labels=True),
        Entry("funnel", N_("Hard pairs"), "filter_alt", "administrator", reveals_labels=True),
        Entry("active", N_("Active labelling"), "target", "administrator", reveals_labels=True),
    ],
    N_("Workspace"): [
        Entry("people", N_("People"), "group", "administrator"),
        Entry("jobs", N_("Jobs"), "pending_actions", "administrator"),
        Entry("backups", N_("Backups"), "backup", "administrator", reveals_labels=True),
        Entry("account", N_("My account"), "account_circle", "annotator"),
    ],
}
PAGES = {entry.name: entry for entries in SECTIONS.values() for entry in entries}

# Where the shell leaves this run's `st.Page`s, which links need.
LINK_TARGETS = "navigation.pages"


def page_link(name: str, label: str | None = None, **query: str) -> None:
    target = st.session_state[LINK_TARGETS][name]
    st.page_link(target, label=label or _(PAGES[name].title), query_params=query)


def switch_to(name: str) -> None:
    st.switch_page(st.session_state[LINK_TARGETS][name])
