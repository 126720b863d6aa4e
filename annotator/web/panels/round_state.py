"""Where a round stands: its progress and pace, or the scores of its practice."""

import streamlit as st

from annotator.operations.following import FollowedRound
from annotator.web.text.literal import literal
from annotator.web.widgets.figures import show_table
from corpus.forecast.round_wording import round_outlook
from corpus.labelling.round_names import round_title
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
    size = max(one.expected, one.done)
    words = _(message, name=round_title(one.name), done=one.done, size=size)
    st.progress(one.done / max(size, 1), literal(words))
    if one.pace:
        st.caption(literal(round_outlook(one, one.pace)))
    elif one.done >= size:
        st.caption(_("This round is finished."))


def show_scores(one: FollowedRound) -> None:
    rows = [
        {
            round_title(one.name): name,
            _("Answered"): f"{score.asked}/{one.size}",
            _("Yes or no right"): f"{score.right}/{score.asked}",
            _("Relation right"): f"{score.relations_right}/{score.relations_asked}"
            if score.relations_asked
            else "–",
        }
        for name, score in one.scores.items()
    ]
    show_table(rows)
