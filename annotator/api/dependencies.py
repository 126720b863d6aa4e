"""What a route asks for in its signature: the call for its operation, and a page of results."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Path, Query, Request
from pydantic import BaseModel, Field

from annotator.operations.base import Call, Operation
from corpus.accounts.people import require_role

Item = TypeVar("Item")
LARGEST_ID = 2**31 - 1
PathId = Annotated[int, Path(ge=1, le=LARGEST_ID)]


Unblind = Annotated[
    bool, Query(description="Answer although you label in an open round. This is recorded.")
]


def calling(operation: Operation[Any, Any] | None = None) -> Any:
    """Give a route the `Call` for its operation, by default as for an administrator's.

    The role and blindness are checked here as well, so that they are refused before the body is
    looked at.
    """
    role = operation.role if operation else "administrator"

    async def plain(request: Request) -> Call:
        require_role(request.state.person, role)
        return Call.on(request.app.state.workspace, request.state.person)

    def gated(
        request: Request, call: Annotated[Call, Depends(plain)], unblind: Unblind = False
    ) -> Call:
        call.unblind_at = request.url.path if unblind else None
        if operation and operation.reveals_labels is True and not unblind:
            call.require_label_access()
        return call

    return Depends(plain if operation and not operation.reveals_labels else gated)


@dataclass(frozen=True, slots=True)
class _Paging:
    limit: int
    after: int | None


async def _paging(
    limit: Annotated[int, Query(ge=1, le=1000, description="At most this many items.")] = 100,
    after: Annotated[
        int | None, Query(ge=0, le=LARGEST_ID, description="The `next` of the page before.")
    ] = None,
) -> _Paging:
    return _Paging(limit, after)


Paging = Annotated[_Paging, Depends(_paging)]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: int | None = Field(description="Pass as `after` for the next page; null on the last.")
