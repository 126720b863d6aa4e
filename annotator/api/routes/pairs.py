"""Finding pairs."""

from typing import Annotated

from fastapi import APIRouter, Depends

from annotator.api.dependencies import Page, Paging, PathId, calling
from annotator.operations.base import Call
from annotator.operations.reports import pair_history, search_pairs
from corpus.reports.browsing import Found, Search
from corpus.reports.history import History

router = APIRouter(tags=["pairs"])
ReadersCall = Annotated[Call, calling(search_pairs)]


@router.get("/pairs")
def search(call: ReadersCall, paging: Paging, wanted: Annotated[Search, Depends()]) -> Page[Found]:
    """Pairs with their final label, by id. You are never given one whose label you see."""
    page = {"limit": paging.limit, "after": paging.after or 0}
    results = search_pairs(call, {"search": wanted, **page})
    return Page(items=results.pairs, next=results.next)


@router.get("/pairs/{pair}")
def history(call: ReadersCall, pair: PathId) -> History:
    """Every label event of a pair, and its sources. You are never given that pair to label."""
    return pair_history(call, {"pair": pair})
