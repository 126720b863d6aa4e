"""Who is looking at a page. A tab keeps its socket after a logout, so every run asks again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec

import streamlit as st

from annotator.address import COOKIE
from annotator.operations.base import Call
from annotator.web.navigation import PAGES
from annotator.web.text.literal import literal
from corpus.accounts.people import Person
from corpus.accounts.tokens import token_holder
from corpus.errors import UserError
from corpus.formats.options import in_app_words
from corpus.labelling.blindness import may_see_labels
from corpus.language import speaking

P = ParamSpec("P")


@dataclass(frozen=True, slots=True)
class Visit:
    """A person on a page, who reaches the workspace only by passing `call` to an operation."""

    call: Call
    page: str

    @property
    def person(self) -> Person:
        return self.call.caller


Part = Callable[Concatenate[Visit, P], None]


def login_token() -> str:
    return st.context.cookies.get(COOKIE, "")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show a `UserError` in place, and let the rest of the page go on."""
    try:
        yield
    except UserError as error:
        st.error(literal(in_app_words(str(error))))


def fragment(*, run_every: float | None = None) -> Callable[[Part[P]], Part[P]]:
    """`st.fragment` for a function of a `Visit`. Its reruns bypass the shell, and so check here."""

    def decorate(draw: Part[P]) -> Part[P]:
        @wraps(draw)
        def start(visit: Visit, /, *args: P.args, **kwargs: P.kwargs) -> None:
            just_checked = [visit]

            @wraps(draw)
            def run() -> None:
                current = just_checked.pop() if just_checked else _checked_again(visit)
                with speaking(current.person.language), showing_errors():
                    draw(current, *args, **kwargs)

            st.fragment(run, run_every=run_every)()

        return start

    return decorate


def _checked_again(visit: Visit) -> Visit:
    entry, workspace = PAGES[visit.page], visit.call.workspace
    person = token_holder(workspace, login_token(), kind="login")
    if (
        person is None
        or not person.can(entry.role)
        or (entry.reveals_labels and not may_see_labels(workspace, person))
    ):
        st.rerun()  # the shell says why
    return Visit(Call.on(workspace, person), visit.page)
