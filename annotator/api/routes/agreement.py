"""Where the corpus stands."""

from typing import Annotated, Any

from fastapi import APIRouter

from annotator.api.dependencies import calling
from annotator.operations import reports
from annotator.operations.base import Call
from corpus.reports.status import Status

router = APIRouter(tags=["agreement"])
ReadersCall = Annotated[Call, calling(reports.agreement)]


@router.get("/agreement")
def agreement(call: ReadersCall, round: str | None = None) -> dict[str, Any]:
    """The same as `sanh agreement --json`."""
    return reports.agreement(call, {"round": round}).as_json(call.person)


@router.get("/status")
def status(call: ReadersCall) -> Status:
    """The same as `sanh status --json`."""
    return reports.status(call)
