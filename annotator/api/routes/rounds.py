"""Opening and closing rounds."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from annotator.api.dependencies import (
    Administrator,
    CurrentWorkspace,
    Page,
    Paging,
    PathId,
)
from corpus.accounts.people import find_person
from corpus.labelling.rounds import Round, RoundOptions, close_round, list_rounds
from model.selection.filling import start_round

router = APIRouter(tags=["rounds"])


class NewRound(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = ""
    size: int | None = None
    strategy: str | None = None
    labels_per_pair: int = 2
    people: list[str] | None = Field(
        None, max_length=1000, description="By default all annotators."
    )
    hints: bool = False
    highlight: bool = True
    gold_share: float = 0.0
    practice: bool = False


@router.get("/rounds")
def rounds(workspace: CurrentWorkspace, person: Administrator, paging: Paging) -> Page[Round]:
    """Oldest first."""
    later = [one for one in list_rounds(workspace) if one.id > (paging.after or 0)]
    page = later[: paging.limit]
    return Page(items=page, next=page[-1].id if len(later) > len(page) else None)


@router.post("/rounds")
def open_one(workspace: CurrentWorkspace, person: Administrator, new: NewRound) -> Round:
    """As `sanh round open` does."""
    members = [find_person(workspace, name).id for name in new.people] if new.people else None
    return start_round(
        workspace, RoundOptions(members=members, **new.model_dump(exclude={"people"}))
    )


@router.post("/rounds/{round}/close")
def close(workspace: CurrentWorkspace, person: Administrator, round: PathId) -> Round:
    """Its labels can then no longer be changed."""
    return close_round(workspace, round)
