"""The app's pages: who may open each, and whether it reveals other people's labels."""

from dataclasses import dataclass

import streamlit as st

from corpus.accounts.people import Person, Role
from corpus.language import N_, _


@dataclass(frozen=True, slots=True)
class Entry:
    """The page at /`name`, drawn by `show` in `annotator/web/views/<name>.py`."""

    name: str
    title: str
    icon: str
    role: Role
    reveals_labels: bool = False


@dataclass(frozen=True, slots=True)
class MenuItem:
    """Pages that serve one step of the work, and so share one line of the lead's menu."""

    title: str
    pages: list[str]


_ENTRIES = [
    Entry("start", N_("Overview"), "home", "administrator"),
    Entry("collect", N_("Collect news"), "newspaper", "administrator"),
    Entry("topics", N_("Topics"), "category", "administrator"),
    Entry("import_pairs", N_("Import pairs"), "upload", "administrator", reveals_labels=True),
    Entry("funnel", N_("Hard pairs"), "filter_alt", "administrator", reveals_labels=True),
    Entry("people", N_("People"), "group", "administrator"),
    Entry("guideline", N_("Guideline"), "menu_book", "annotator"),
    Entry("rounds", N_("Rounds"), "event_repeat", "administrator"),
    Entry("dashboard", N_("Dashboard"), "monitoring", "adjudicator", reveals_labels=True),
    Entry("label", N_("Label pairs"), "rule", "annotator"),
    Entry("write", N_("Write pairs"), "edit_note", "annotator"),
    Entry("adjudicate", N_("Adjudicate"), "balance", "adjudicator", reveals_labels=True),
    Entry("browse", N_("Browse"), "search", "adjudicator", reveals_labels=True),
    Entry("models", N_("Train and score"), "neurology", "administrator", reveals_labels=True),
    Entry("compare", N_("Compare"), "table_chart", "administrator", reveals_labels=True),
    Entry("active", N_("Active labelling"), "target", "administrator", reveals_labels=True),
    Entry("audit", N_("Audit"), "fact_check", "administrator", reveals_labels=True),
    Entry("export", N_("Export"), "download", "administrator", reveals_labels=True),
    Entry("jobs", N_("Jobs"), "pending_actions", "administrator"),
    Entry("backups", N_("Backups"), "backup", "administrator", reveals_labels=True),
    Entry("account", N_("My account"), "account_circle", "annotator"),
]
PAGES = {entry.name: entry for entry in _ENTRIES}

# The menu, in the order of the work.
SECTIONS = {
    "": [MenuItem(N_("Overview"), ["start"])],
    N_("Preparing"): [
        MenuItem(N_("News and pairs"), ["collect", "topics", "import_pairs"]),
        MenuItem(N_("Hard pairs"), ["funnel"]),
        MenuItem(N_("People"), ["people"]),
        MenuItem(N_("Guideline"), ["guideline"]),
    ],
    N_("Labelling"): [
        MenuItem(N_("Rounds and agreement"), ["rounds", "dashboard"]),
        MenuItem(N_("Label and write"), ["label", "write"]),
        MenuItem(N_("Adjudicate and browse"), ["adjudicate", "browse"]),
    ],
    N_("Results"): [
        MenuItem(N_("Models"), ["models", "compare", "active"]),
        MenuItem(N_("Audit and release"), ["audit", "export"]),
    ],
    N_("Workspace"): [
        MenuItem(N_("Jobs and backups"), ["jobs", "backups"]),
        MenuItem(N_("My account"), ["account"]),
    ],
}


def menu_item(page: str, person: Person) -> MenuItem:
    """Return the line of this person's menu that a page is under.

    Annotators and adjudicators may open only a few pages, so each of those has a line of its own.
    """
    if not person.can("administrator"):
        return MenuItem(PAGES[page].title, [page])
    return next(item for items in SECTIONS.values() for item in items if page in item.pages)


# Where the shell leaves this run's `st.Page`s, which links need.
LINK_TARGETS = "navigation.pages"


def page_link(name: str, label: str | None = None, **query: str) -> None:
    target = st.session_state[LINK_TARGETS][name]
    st.page_link(target, label=label or _(PAGES[name].title), query_params=query)


def switch_to(name: str) -> None:
    st.switch_page(st.session_state[LINK_TARGETS][name])
