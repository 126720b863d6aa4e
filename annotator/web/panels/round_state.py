"""Where a round stands: its progress and pace, or the scores of its practice."""

import streamlit as st

from annotator.operations.following import FollowedRound
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_day
from annotator.web.widgets.figures import show_table
from corpus.labelling.progress import Pace
from corpus.language import N_, _


def show_progress(one: FollowedRound) -> None:
    message = (
        N_("{name}: {done:,} of {size:,} {size:pair is|pairs are} written")
        if one.writing
        else N_(
            "{name}: {done:,} of {size:,} {size:pair has all its|pairs have all their} labels "
            "or a decision"
        )
    )
    words = _(message, name=one.name, done=one.done, size=one.size)
    st.progress(min(1.0, one.done / max(one.size, 1)), literal(words))
    if one.done >= one.size:
        st.caption(_("This round is finished."))
    elif one.pace and one.writing:
        if end := one.pace.likely_end:
            pace, date = max(1, one.pace.labels_per_day), shown_day(end)
            words = _(
                "At {pace:,.0f} {pace:pair|pairs} a day, the round will end around {date}.",
                pace=pace,
                date=date,
            )
            st.caption(literal(words))
    elif one.pace:
        st.caption(literal(_pace(one.pace)))


def _pace(pace: Pace) -> str:
    if not pace.labels_left:
        return _("Only pairs for the adjudicator are left.")
    if pace.likely_end is None:
        return _(
            "Labels still needed: {left:,}. This round has had none lately.", left=pace.labels_left
        )
    return _(
        "Labels still needed: {left:,}. At {pace:,.0f} a day, the round will end around {date}.",
        left=pace.labels_left,
        pace=max(1, pace.labels_per_day),
        date=shown_day(pace.likely_end),
    )


def show_scores(one: FollowedRound) -> None:
    rows = [
        {
            one.name: name,
            _("Answered"): f"{score.asked}/{one.size}",
            _("Yes or no right"): f"{score.right}/{score.asked}",
            _("Relation right"): f"{score.relations_right}/{score.relations_asked}"
            if score.relations_asked
            else "–",
        }
        for name, score in one.scores.items()
    ]
    show_table(rows)
