"""Adding pairs."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from annotator.api.dependencies import calling
from annotator.operations.base import Call, Params
from annotator.operations.imports import NewPair, import_pairs
from corpus.imports.changes import Imported

router = APIRouter(tags=["pairs"])


class NewPairs(Params):
    pairs: list[NewPair] = Field(min_length=1, max_length=10_000)
    dry_run: bool = False


@router.post("/pairs")
def add(call: Annotated[Call, calling(import_pairs)], new: NewPairs) -> Imported:
    """Store all of the pairs or none, as `sanh import pairs` does."""
    return import_pairs(call, dict(new))
