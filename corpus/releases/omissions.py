"""What a release leaves out of the workspace, and what its maker should be asked about first."""

from collections import Counter

from sqlalchemy import case, func, select

from corpus.adjudication.piles import pairs_nobody_may_settle
from corpus.exports.selection import Selection, is_exportable
from corpus.exports.warnings import definition_warnings
from corpus.language import _
from corpus.pairs.corpora import in_corpora, is_new_pair
from corpus.pairs.final_labels import verdicts
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.pairs import groups, pairs


def left_out(workspace: Workspace, selection: Selection, released: int) -> dict[str, int]:
    """Count the pairs that have some label and are not released, by the reason."""
    verdict, stuck = verdicts(definition=selection.definition), pairs_nobody_may_settle(workspace)
    state = verdict.c.state
    reason = case(
        (pairs.c.withheld.is_not(None), "withheld"),
        (state == "open", "unfinished"),
        (state.in_(["discarded", "disputed"]), state),
        (verdict.c.label.is_(None), "relations_differ"),
        (~is_new_pair() & ~in_corpora(workspace, selection.corpus), "base"),
        (~is_exportable(), "training_only"),
        else_="filtered",
    ).label("reason")
    query = (
        select(reason, func.count())
        .join_from(pairs, verdict, verdict.c.pair_id == pairs.c.id)
        .outerjoin(groups, pairs.c.group_id == groups.c.id)
        .where(visible(pairs), pairs.c.id.not_in(stuck))
        .group_by("reason")
    )
    with workspace.read() as connection:
        counts = Counter({name: count for name, count in connection.execute(query)})
    counts["nobody_may_settle"] = len(stuck)
    # Without filters, any surplus is labels that arrived since the pairs were read.
    counts["filtered"] = counts["filtered"] - released if filters_in_words(selection) else 0
    return dict(sorted((+counts).items()))


def filters_in_words(selection: Selection) -> list[str]:
    overlap = _("word overlap from {low} to {high}", low=selection.min_wor, high=selection.max_wor)
    described = (
        (selection.round, _("only the round {name}", name=selection.round)),
        (selection.origin, _("only the origin {name}", name=", ".join(selection.origin))),
        (selection.corpus, _("only the corpus {name}", name=", ".join(selection.corpus))),
        (selection.min_wor > 0 or selection.max_wor < 1, overlap),
        (selection.balance, _("the larger class thinned")),
    )
    return [words for is_on, words in described if is_on]


def omission_warnings(workspace: Workspace, selection: Selection, released: int) -> list[str]:
    omitted, warnings = left_out(workspace, selection, released), []
    if disputed := omitted.get("disputed"):
        warnings.append(
            _(
                "Disputed pairs that the release leaves out: {count:,}. They tend to be the hard "
                "ones, so have an adjudicator settle them first.",
                count=disputed,
            )
        )
    if filters := filters_in_words(selection):
        warnings.append(
            _(
                "Filters are on ({filters}). Labelled pairs that they leave out: {count:,}.",
                filters=", ".join(filters),
                count=omitted.get("filtered", 0) + omitted.get("base", 0),
            )
        )
    if selection.segmented:
        warnings.append(_("Word segmentation is on, so syllables are joined by underscores."))
    return warnings + definition_warnings(workspace, selection)
