"""Warnings about an export: the pairs that it lacks, and splits that are too small to score."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from sqlalchemy import case, func, select

from corpus.exports.selection import Selection, is_exportable
from corpus.language import _
from corpus.pairs.final_labels import usable, verdicts
from corpus.pairs.groups import RESERVED_SHARES
from corpus.records import Split
from corpus.workspace import Workspace
from db.tables.pairs import groups, pairs

SPLITS: tuple[Split, ...] = ("train", "dev", "test")
# With fewer pairs of either class, one pair moves that class's score by more than ten points.
FEWEST_OF_A_CLASS = 10
# Pairs by split and label.
ClassSizes = Counter[tuple[str, int]]


def class_sizes(rows: Iterable[Any]) -> ClassSizes:
    return Counter((row.split, row.label) for row in rows)


def can_be_scored(sizes: ClassSizes, split: str) -> bool:
    return min(sizes[split, 0], sizes[split, 1]) >= FEWEST_OF_A_CLASS


def split_warnings(workspace: Workspace, selection: Selection, sizes: ClassSizes) -> dict[str, str]:
    """Say, for each split that cannot be scored, what it lacks and why."""
    weak = [split for split in SPLITS if not can_be_scored(sizes, split)]
    counts = _count_by_state(workspace, selection) if weak else Counter()
    return {split: f"{_lack(sizes, split)} {_cause(counts, split)}" for split in weak}


def _lack(sizes: ClassSizes, split: str) -> str:
    no, yes = sizes[split, 0], sizes[split, 1]
    if not no + yes:
        return _("The {split} split is empty.", split=split)
    one_class = _("The {split} split has only one class", split=split)
    return _(
        "{fault} (paraphrases: {yes:,}, others: {no:,}). A score needs {fewest} of each.",
        fault=_("The {split} split is too small", split=split) if no and yes else one_class,
        yes=yes,
        no=no,
        fewest=FEWEST_OF_A_CLASS,
    )


def _count_by_state(workspace: Workspace, selection: Selection) -> Counter[tuple[str, str]]:
    """Count all pairs by split, as `yes`, `no`, `disputed`, `discarded` or `unlabelled`."""
    verdict = verdicts(definition=selection.definition)
    label, state = verdict.c.label, verdict.c.state
    standing = case(
        (label == 1, "yes"),
        (label == 0, "no"),
        (func.coalesce(state, "open") == "open", "unlabelled"),
        (state == "discarded", state),
        else_="disputed",
    ).label("standing")
    query = (
        select(groups.c.split, standing, func.count())
        .join_from(pairs, groups, pairs.c.group_id == groups.c.id)
        .outerjoin(verdict, verdict.c.pair_id == pairs.c.id)
        .where(usable(), is_exportable())
        .group_by(groups.c.split, "standing")
    )
    with workspace.read() as connection:
        return Counter({(split, kind): count for split, kind, count in connection.execute(query)})


def _cause(counts: Counter[tuple[str, str]], split: Split) -> str:
    """Say why a split is too small, and what would mend that."""
    yes, no, disputed, unlabelled = (
        counts[split, k] for k in ("yes", "no", "disputed", "unlabelled")
    )
    missing = sum(max(0, FEWEST_OF_A_CLASS - count) for count in (yes, no))
    all_yes, all_no = (sum(counts[one, kind] for one in SPLITS) for kind in ("yes", "no"))
    share = RESERVED_SHARES.get(split, 1 - sum(RESERVED_SHARES.values()))
    if not missing:
        return _("The filters leave its other pairs out.")
    if disputed >= missing:
        return _("Its disputed pairs ({count:,}) have no label yet. Settle them.", count=disputed)
    if share * (all_yes + all_no) < 2 * FEWEST_OF_A_CLASS:
        return _(
            "It is meant to hold {share:.0%} of the corpus, and the whole corpus is small "
            "(labelled pairs: {count:,}). Label more pairs.",
            share=share,
            count=all_yes + all_no,
        )
    if share * min(all_yes, all_no) < FEWEST_OF_A_CLASS:
        return _(
            "The whole corpus has too few of one class (paraphrases: {yes:,}, others: {no:,}). "
            "Label more of that class.",
            yes=all_yes,
            no=all_no,
        )
    if unlabelled >= missing:
        return _(
            "The rounds drew too few pairs from it, although it has candidates left ({count:,}). "
            "Open another round.",
            count=unlabelled,
        )
    return _(
        "Its groups have no more pairs to label. A group of related pairs stays in one split, and "
        "an imported pair in the split that its file named. Add articles or pairs on other topics."
    )


def definition_warnings(workspace: Workspace, selection: Selection) -> list[str]:
    """Say what another definition than the standard one could not be applied to."""
    if selection.definition == "standard":
        return []
    verdict = verdicts(definition=selection.definition).c
    # No definition changes a strict "no" or a lenient "yes", whatever its relation.
    could_change = verdict.label == int(selection.definition == "strict")
    query = select(
        func.count().filter(could_change, verdict.relation.is_(None), ~verdict.relations_differ),
        func.count().filter(verdict.label.is_(None), verdict.relations_differ),
    ).where(verdict.pair_id == pairs.c.id, selection.condition(workspace))
    with workspace.read() as connection:
        bare, undecided = connection.execute(query).one()
    kept = _(
        "Pairs that keep their bare yes or no, because they have no relation for this definition "
        "to go by: {count:,}.",
        count=bare,
    )
    left_out = _(
        "Pairs left out, because their annotators' relations give different labels under this "
        "definition: {count:,}. An adjudicator can settle them.",
        count=undecided,
    )
    return [warning for warning, count in ((kept, bare), (left_out, undecided)) if count]
