"""Finding pairs."""

from typing import Annotated

from fastapi import APIRouter, Depends

from annotator.api.dependencies import (
    Adjudicator,
    CurrentWorkspace,
    Page,
    Paging,
    PathId,
    RevealsLabels,
)
from corpus.reports.browsing import Found, History, Search, pair_history, search_pairs

router = APIRouter(tags=["pairs"])


@router.get("/pairs", dependencies=[RevealsLabels])
def search(
    workspace: CurrentWorkspace,
    person: Adjudicator,
    paging: Paging,
    wanted: Annotated[Search, Depends()],
) -> Page[Found]:
    """Pairs with their state and final label, in the order of their ids."""
    found, more = search_pairs(
        workspace, person.id, wanted, limit=paging.limit, after=paging.after or 0
    )
    return Page(items=found, next=more)


@router.get("/pairs/{pair}", dependencies=[RevealsLabels])
def history(workspace: CurrentWorkspace, person: Adjudicator, pair: PathId) -> History:
    """Every label event of a pair, and where its sentences were published."""
    return pair_history(workspace, person.id, pair)
