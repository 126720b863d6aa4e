"""Operations that only read, each made in one line from the function that does the reading.

They check the role and blindness like any other. Their arguments come from our own code, so they
are plain ones. This is a package so that a page loads only the parts of Sánh that it shows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec, TypeVar

from annotator.operations.base import Call
from corpus.accounts.people import Role
from corpus.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Lookup(Generic[P, R]):
    read: Callable[Concatenate[Workspace, P], R]
    role: Role
    reveals_labels: bool

    def __call__(self, call: Call, /, *args: P.args, **kwargs: P.kwargs) -> R:
        call.require(self.role)
        if self.reveals_labels:
            call.require_label_access()
        return self.read(call.workspace, *args, **kwargs)


def about_caller(
    read: Callable[Concatenate[Workspace, int, P], R],
) -> Callable[Concatenate[Call, P], R]:
    """Make a lookup that anyone may call, since it is given their own id."""

    def look_up(call: Call, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return read(call.workspace, call.caller.id, *args, **kwargs)

    return look_up
