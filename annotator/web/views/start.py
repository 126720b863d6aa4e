"""Where the work stands, and the next step."""

import streamlit as st

from annotator.web.figures import show_figures
from annotator.web.job_panel import job_panel, start
from annotator.web.navigation import page_link
from annotator.web.visit import Visit
from corpus.accounts.people import list_people
from corpus.labelling.rounds import list_rounds
from corpus.language import _
from crawler.articles.overview import count_pairs, stage_counts


def show(visit: Visit) -> None:
    # No count here depends on what anyone answered, so a lead who labels may see it.
    workspace = visit.workspace
    stages, pairs = stage_counts(workspace), count_pairs(workspace)
    people = [person for person in list_people(workspace) if person.active and person.has_password]
    rounds = [one for one in list_rounds(workspace) if not one.practice]
    done = sum(one.done for one in rounds)
    if pairs:
        figures = {
            _("Articles"): stages.articles,
            _("Topics"): stages.topics,
            _("Pairs"): pairs,
            _("Pairs with all their labels"): done,
        }
        show_figures(figures)
    else:
        _first_pairs(visit)
    for kind in ("demo", "crawl", "mine"):
        job_panel(visit, kind, lambda _result: None)
    st.subheader(_("The steps"), anchor=False)
    steps = [
        (bool(pairs), _("Collect news and mine pairs from it."), "collect"),
        (len(people) > 1, _("Invite the annotators."), "people"),
        (bool(rounds), _("Open a round, so that they have pairs to label."), "rounds"),
        (bool(done), _("Watch their progress and agreement."), "dashboard"),
        (False, _("Settle their disagreements."), "adjudicate"),
        (False, _("Train a model, so that the next pairs are chosen better."), "models"),
        (False, _("Export folds, or release the corpus."), "export"),
    ]
    for number, (is_done, words, page) in enumerate(steps, 1):
        mark = ":green[:material/check_circle:]" if is_done else ":gray[:material/circle:]"
        left, right = st.columns([3, 2], vertical_alignment="center")
        left.markdown(f"{mark} {number}\\. {words}")
        with right:
            page_link(page)


def _first_pairs(visit: Visit) -> None:
    st.markdown(_("The workspace has no pairs yet. There are three ways to get some."))
    crawl, bring, demo = st.columns(3, border=True)
    with crawl:
        st.subheader(_("Crawl the news"), anchor=False)
        st.caption(_("Choose outlets, or give addresses. Nothing is fetched until you ask."))
        page_link("collect")
    with bring:
        st.subheader(_("Import a file"), anchor=False)
        st.caption(_("A spreadsheet of pairs, with or without labels, or a corpus such as vnPara."))
        page_link("import_pairs")
    with demo:
        st.subheader(_("Try the demo"), anchor=False)
        st.caption(
            _(
                "A few invented articles, written for Sánh, that work offline. "
                "Start a fresh workspace for your real corpus."
            )
        )
        if st.button(_("Load the demo"), type="primary"):
            start(visit, "demo")
