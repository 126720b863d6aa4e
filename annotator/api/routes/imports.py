"""Adding pairs, and the list of imports."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from annotator.api.dependencies import calling
from annotator.operations.base import Call, Params
from annotator.operations.imports import BaseName, NewPair, import_pairs, list_imports
from corpus.imports.changes import Imported
from corpus.imports.history import PastImport
from corpus.relations import Definition

router = APIRouter(tags=["pairs"])


class NewPairs(Params):
    pairs: list[NewPair] = Field(min_length=1, max_length=10_000)
    dry_run: bool = False
    citation: str = Field(
        default="", max_length=2000, description="How a release should cite them."
    )
    replace: bool = Field(default=False, description="Correct the labels of earlier imports.")
    definition: Definition = Field(
        default="standard", description="What the labels mean, where they stand beside relations."
    )
    base: BaseName | None = Field(default=None, description="The base corpus that they belong to.")


@router.post("/pairs")
def add(call: Annotated[Call, calling(import_pairs)], new: NewPairs) -> Imported:
    """Store all of the pairs or none, as `sanh import pairs` does."""
    wanted = dict(new)
    wanted["options"] = {"definition": wanted.pop("definition")}
    return import_pairs(call, wanted)


@router.get("/imports")
def imports(call: Annotated[Call, calling(list_imports)]) -> dict[str, list[PastImport]]:
    """Every import, the latest first. The job `undo_import` takes one back."""
    return {"imports": list_imports(call)}
