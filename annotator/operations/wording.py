"""Messages that name a command's flags, reworded for someone who uses the app."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from annotator.operations.base import Call
from corpus.errors import UserError
from corpus.formats.options import in_app_words


@contextmanager
def in_callers_words(call: Call) -> Iterator[Callable[[list[str]], None]]:
    """Reword any error from the block, and yield a function that rewords a list of warnings."""

    def reword(warnings: list[str]) -> None:
        if call.person:
            warnings[:] = map(in_app_words, warnings)

    try:
        yield reword
    except UserError as error:
        if call.person is None:
            raise
        raise type(error)(in_app_words(str(error))) from error
