"""What mining made of the articles."""

from typing import Any

import altair as alt
import streamlit as st

from annotator.operations.lookups.news import (
    articles_of,
    drop_totals,
    find_articles,
    list_topics,
    overlap_histogram,
    stage_counts,
)
from annotator.web.navigation import page_link
from annotator.web.text.literal import literal, show_text
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from annotator.web.widgets.drops import show_drops
from annotator.web.widgets.figures import show_chart, show_figures
from annotator.web.widgets.job_panel import job_panel, start
from corpus.language import N_, _
from corpus.pairs.bands import TENTHS
from crawler.articles.leftovers import describe_leftovers

STAGES = {
    "crawl": N_("Crawled pages"),
    "import_articles": N_("Imported articles"),
    "cleaning": N_("Paragraphs"),
    "mine": N_("Sentences and pairs"),
}
TOPICS_SHOWN = 200
ARTICLES_SHOWN = 30


def show(visit: Visit) -> None:
    counts = stage_counts(visit.call)
    if not counts.pages and not counts.articles:
        st.info(_("There are no articles yet."))
        page_link("collect")
        return
    figures = {
        _("Crawled pages"): counts.pages,
        _("Articles"): counts.articles,
        _("Sentences"): counts.sentences,
        _("Topics"): counts.topics,
        _("Mined pairs"): counts.pairs,
    }
    show_figures(figures)
    topics, drops, overlap = st.tabs([_("Topics"), _("What was left out"), _("Word overlap")])
    with topics:
        _topics(visit)
    with drops:
        totals = drop_totals(visit.call)
        for stage, title in STAGES.items():
            if totals.get(stage):
                st.subheader(_(title), anchor=False)
                show_drops(totals[stage])
    with overlap:
        _histogram(overlap_histogram(visit.call))


def _topics(visit: Visit) -> None:
    left, right = st.columns([1, 2])
    search = left.text_input(_("Find an article by its title or address")).strip()
    titles = {
        one.id: f"{one.title} ({one.articles})" for one in list_topics(visit.call)[:TOPICS_SHOWN]
    }
    topic_id = right.selectbox(
        _("Topic"), list(titles), format_func=titles.__getitem__, disabled=bool(search)
    )
    job_panel(visit, "takedown", _show_taken_down)
    if search:
        found = find_articles(visit.call, search, limit=ARTICLES_SHOWN)
    else:
        found = articles_of(visit.call, topic_id or 0, limit=ARTICLES_SHOWN)
    if not found:
        st.info(
            _("No article matches.") if search else _("Mining gives the articles their topics.")
        )
    for article in found:
        heading = [article.outlet, _("Excluded") if article.excluded else "", article.title]
        with st.expander(literal(" · ".join(filter(None, heading)))):
            facts = [
                shown_time(article.published_at) if article.published_at else "",
                article.url or "",
                _("A copy of another article") if article.copy_of else "",
            ]
            st.caption(literal(" · ".join(filter(None, facts))))
            show_text(article.text)
            with st.popover(_("Take this article down")):
                st.markdown(
                    _(
                        "This cannot be undone. The article and its sentences are erased, and its "
                        "pairs leave the corpus. Earlier releases and backups still hold it."
                    )
                )
                if st.button(_("Erase it"), key=f"erase-{article.id}", type="primary"):
                    start(visit, "takedown", {"article": str(article.id)})
                    st.rerun()


def _show_taken_down(result: dict[str, Any]) -> None:
    st.success(_("The article is erased. Pairs withheld: {withheld:,}.", **result))
    if kept := result.get("kept_sentences"):
        st.info(
            _("Sentences kept, since another article or an imported pair has them: {n:,}.", n=kept)
        )
    for line in describe_leftovers(result):
        st.warning(literal(line))


def _histogram(counts: list[int]) -> None:
    rows = [{"from": tenth, "n": n} for tenth, n in zip(TENTHS, counts, strict=True)]
    chart = alt.Chart(alt.InlineData(rows)).encode(
        x=alt.X("from:O", title=_("Word overlap"), axis=alt.Axis(labelAngle=0)),
        y=alt.Y("n:Q", title=_("Mined pairs")),
        text=alt.Text("n:Q", format=","),
    )
    show_chart(chart.mark_bar() + chart.mark_text(dy=-8, color="gray"), height=320)
