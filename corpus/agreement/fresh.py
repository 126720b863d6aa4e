"""Figures that are worked out again only when a label has arrived."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, func, select

from corpus.workspace import Workspace
from db.tables.labelling import label_events
from db.tables.work import batches

P = ParamSpec("P")
Figures = TypeVar("Figures")

# Labels change only by a new event, or when an import becomes visible.
_VERSION = select(
    select(func.max(label_events.c.id)).scalar_subquery(),
    select(func.count()).where(batches.c.state == "done").scalar_subquery(),
)


def label_version(connection: Connection) -> Hashable:
    return tuple(connection.execute(_VERSION).one())


def until_next_label(
    compute: Callable[Concatenate[Connection, P], Figures],
) -> Callable[Concatenate[Workspace, P], Figures]:
    """Make a function of a connection into a function of a workspace that keeps its results."""
    kept: WeakKeyDictionary[Workspace, dict[Hashable, tuple[Hashable, Figures]]]
    kept = WeakKeyDictionary()
    # Several open dashboards wait for one calculation.
    turn = Lock()

    @wraps(compute)
    def current(workspace: Workspace, /, *args: P.args, **options: P.kwargs) -> Figures:
        question = (args, tuple(options.items()))
        with turn, workspace.read() as connection:
            version = label_version(connection)
            answers = kept.setdefault(workspace, {})
            if question not in answers or answers[question][0] != version:
                answers[question] = version, compute(connection, *args, **options)
            return answers[question][1]

    return current
