"""The app's pages: their titles, the operation that each is for, and the menu."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from annotator.operations.account import change_password
from annotator.operations.adjudication import take_cases
from annotator.operations.audits import audit
from annotator.operations.base import Operation
from annotator.operations.comparing import compare
from annotator.operations.exports import export
from annotator.operations.forecast import suggest_step
from annotator.operations.imports import import_pairs
from annotator.operations.jobs import list_jobs
from annotator.operations.keeping import backup
from annotator.operations.labelling import take_tasks
from annotator.operations.lookups import Lookup
from annotator.operations.lookups.labelling import list_guidelines
from annotator.operations.models import train
from annotator.operations.news import crawl, mine
from annotator.operations.people import invite_person
from annotator.operations.reports import agreement, search_pairs
from annotator.operations.rounds import open_round
from annotator.operations.scoring import retrain
from annotator.operations.search import findings
from annotator.operations.writing import take_writing
from corpus.accounts.people import Person, Role
from corpus.language import N_, _


@dataclass(frozen=True, slots=True)
class Entry:
    """The page at /`name`, drawn by `show` in `annotator/web/views/<name>.py`."""

    name: str
    title: str
    icon: str
    # What the page is for. Whoever may call this may open the page.
    operation: Operation[Any, Any] | Lookup[..., Any]

    @property
    def role(self) -> Role:
        return self.operation.role

    @property
    def reveals_labels(self) -> bool:
        return self.operation.reveals_labels is not False


@dataclass(frozen=True, slots=True)
class MenuItem:
    """Pages that serve one step of the work, and so share one line of the lead's menu."""

    title: str
    pages: list[str]


_ENTRIES = [
    Entry("start", N_("Overview"), "home", suggest_step),
    Entry("collect", N_("Collect news"), "newspaper", crawl),
    Entry("topics", N_("Topics"), "category", mine),
    Entry("import_pairs", N_("Import pairs"), "upload", import_pairs),
    Entry("funnel", N_("Hard pairs"), "filter_alt", findings),
    Entry("people", N_("People"), "group", invite_person),
    Entry("guideline", N_("Guideline"), "menu_book", list_guidelines),
    Entry("rounds", N_("Rounds"), "event_repeat", open_round),
    Entry("dashboard", N_("Dashboard"), "monitoring", agreement),
    Entry("label", N_("Label pairs"), "rule", take_tasks),
    Entry("write", N_("Write pairs"), "edit_note", take_writing),
    Entry("adjudicate", N_("Adjudicate"), "balance", take_cases),
    Entry("browse", N_("Browse"), "search", search_pairs),
    Entry("models", N_("Train and score"), "neurology", train),
    Entry("compare", N_("Compare"), "table_chart", compare),
    Entry("active", N_("Active labelling"), "target", retrain),
    Entry("audit", N_("Audit"), "fact_check", audit),
    Entry("export", N_("Export"), "download", export),
    Entry("jobs", N_("Jobs"), "pending_actions", list_jobs),
    Entry("backups", N_("Backups"), "backup", backup),
    Entry("account", N_("My account"), "account_circle", change_password),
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
