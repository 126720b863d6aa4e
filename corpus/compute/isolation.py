"""Keeping one bad sentence, pair or page from stopping the work on all the others.

One that raises is left out. One that never ends cannot be caught from inside, so each process
leaves a mark of what it is working on for the watchdog, which ends the job and bars that text.
"""

import hashlib
import json
import logging
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from io import FileIO
from pathlib import Path
from typing import NamedTuple, TypeVar

from corpus.compute.cache import cache_folder
from corpus.errors import Cancelled, UserError
from corpus.language import _

Item = TypeVar("Item")
Key = TypeVar("Key")
Result = TypeVar("Result")

# Names the folder of the marks, in a process that is being watched.
MARKS_VARIABLE = "SANH_MARKS"
_MARK_BYTES, _QUOTED_CHARACTERS = 1024, 80
_NOT_THE_ITEMS_FAULT = (UserError, Cancelled, OSError)


class Barred(Exception):
    """An earlier job had to be ended while it worked on this text."""


class Mark(NamedTuple):
    """What a process is doing: a stage, or with a `digest` one text."""

    since: int
    what: str
    digest: str = ""


@contextmanager
def working_on(text: str | bytes, name: str | None = None) -> Iterator[None]:
    """Tell the watchdog that one text is being worked on, which should take only a moment."""
    content = text if isinstance(text, bytes) else text.encode(errors="replace")
    digest = hashlib.blake2b(content, digest_size=16).hexdigest()
    name = (name or (text if isinstance(text, str) else digest))[:_QUOTED_CHARACTERS]
    if digest in _barred():
        raise Barred(name)
    _leave_mark(name, digest)
    try:
        yield
    finally:
        _leave_mark("")


def mark_progress(stage: str) -> None:
    _leave_mark(stage[:_QUOTED_CHARACTERS])


def attempt(
    work: Callable[[], Result], text: str | bytes, name: str | None = None
) -> Result | None:
    """Do the work on one text, or log why it failed and return None."""
    try:
        with working_on(text, name):
            return work()
    except _NOT_THE_ITEMS_FAULT:
        raise
    except Exception as error:
        _log(name or text[:_QUOTED_CHARACTERS], error)
        return None


def map_skipping_failures(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Mapping[Key, Item], *, control: Item
) -> tuple[dict[Key, Result], list[Key]]:
    """Do work on many items at once. Return the results, and the keys of those that make it fail.

    If it fails on the harmless `control` as well, no item is at fault, and that error is raised.
    """
    results: dict[Key, Result] = {}
    failed: list[Key] = []
    waiting = [list(items)] if items else []
    while waiting:
        keys = waiting.pop()
        try:
            results.update(zip(keys, work([items[key] for key in keys]), strict=True))
        except _NOT_THE_ITEMS_FAULT:
            raise
        except Exception as error:
            if len(keys) > 1:
                waiting += keys[len(keys) // 2 :], keys[: len(keys) // 2]
            else:
                work([control])
                _log(keys[0], error)
                failed += keys
    return results, failed


def set_aside_warnings(pair_ids: Collection[int]) -> list[str]:
    message = _(
        "Sánh failed on {count:,} {count:pair|pairs}, such as pair {id}, and went on without. "
        "People can still label them.",
        count=len(pair_ids),
        id=min(pair_ids, default=0),
    )
    return [message] if pair_ids else []


def read_mark(folder: Path, process_id: int) -> Mark | None:
    with suppress(OSError, ValueError):  # The process has no mark yet, or is just writing it.
        return Mark(*json.loads((folder / str(process_id)).read_bytes()))
    return None


def bar_text(digest: str) -> None:
    """Make every later process skip this text. Emptying the cache gives it another try."""
    (cache_folder() / "barred").mkdir(parents=True, exist_ok=True)
    (cache_folder() / "barred" / digest).touch()


@cache
def _barred() -> frozenset[str]:
    return frozenset(path.name for path in (cache_folder() / "barred").glob("*"))


def _leave_mark(what: str, digest: str = "") -> None:
    if folder := os.environ.get(MARKS_VARIABLE):
        with suppress(OSError):  # A full disk must not stop a backup to another one.
            file = _mark_file(folder)
            file.seek(0)
            file.write(json.dumps([time.monotonic_ns(), what, digest]).encode().ljust(_MARK_BYTES))


@cache
def _mark_file(folder: str) -> FileIO:
    return Path(folder, str(os.getpid())).open("wb", buffering=0)


def close_mark() -> None:
    _mark_file.cache_clear()


def _log(what: object, error: Exception) -> None:
    logging.warning("Set aside %.300r: %r", what, error)
