"""Which writing tasks to suggest, and how many of each."""

from sqlalchemy import select

from corpus.pairs.final_labels import labelled_pairs
from corpus.records import NEW, WritingKind
from corpus.reports.shortcuts import find_shortcuts, highest_auc
from corpus.workspace import Workspace
from db.tables.pairs import pairs

# Tasks for each pair of the next round. A square makes three pairs, and equalising makes parents.
SHARES: dict[WritingKind, float] = {"square": 0.23, "equalise": 0.1}
# These mostly make a corpus easier, so they must first prove themselves on so many labelled pairs.
_ON_TRIAL: tuple[WritingKind, ...] = ("reword", "twist")
_PAIRS_TO_PROVE, _SHARE_ONCE_PROVEN = 20, 0.05


def writing_plan(workspace: Workspace, round_size: int) -> dict[WritingKind, int]:
    proven = (kind for kind in _ON_TRIAL if _lowers_the_shortcut(workspace, kind))
    shares = SHARES | dict.fromkeys(proven, _SHARE_ONCE_PROVEN)
    return {kind: round(share * round_size) for kind, share in shares.items()}


def _lowers_the_shortcut(workspace: Workspace, kind: WritingKind) -> bool:
    """Say whether the corpus would be easier without its pairs of this kind."""
    with workspace.read() as connection:
        ids = set(connection.scalars(select(pairs.c.id).filter_by(kind=kind)))
    labelled = labelled_pairs(workspace, [NEW]) if ids else []
    others = [pair for pair in labelled if pair.id not in ids]
    if len(labelled) - len(others) < _PAIRS_TO_PROVE:
        return False
    with_them, without = (highest_auc(find_shortcuts(some)) for some in (labelled, others))
    return with_them is not None and without is not None and with_them < without
