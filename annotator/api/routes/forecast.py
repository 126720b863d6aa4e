"""The corpus against its target."""

from typing import Annotated

from fastapi import APIRouter

from annotator.api.dependencies import calling
from annotator.operations import forecast as operations
from annotator.operations.base import Call
from annotator.operations.forecast import Outlook
from corpus.forecast.target import Target

router = APIRouter(tags=["forecast"])


@router.get("/forecast")
def forecast(call: Annotated[Call, calling(operations.forecast)]) -> Outlook:
    """The same as `sanh forecast --json`."""
    return operations.forecast(call)


@router.post("/target")
def set_target(call: Annotated[Call, calling(operations.set_target)], changes: Target) -> Target:
    """Change those parts of the target that are given, and return all of it."""
    return operations.set_target(call, changes)
