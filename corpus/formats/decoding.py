"""Reading a user's text file, whole or a line at a time, with a clear error if it is not text."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from corpus.errors import UserError
from corpus.formats.limits import MAX_RECORD_CHARACTERS, check_size, record_too_long
from corpus.language import _

_BLOCK_BYTES = 1 << 20
_BYTE_ORDER_MARKS = {
    "\ufeff".encode(name): name
    for name in ("utf-32le", "utf-32be", "utf-16le", "utf-16be", "utf-8")
}


@contextmanager
def opened_text(path: Path, encoding: str | None = None) -> Iterator[TextIOWrapper]:
    """Open it as UTF-8, or as its byte-order mark or `encoding` says. Lines end in a line feed."""
    check_size(path)
    with path.open("rb") as file:
        start = file.read(4)
        mark = next(filter(start.startswith, _BYTE_ORDER_MARKS), b"")
        encoding = _BYTE_ORDER_MARKS.get(mark) or encoding or "utf-8"
        file.seek(len(mark))
        try:
            text = TextIOWrapper(file, encoding)
        except LookupError as error:
            raise UserError(
                _("There is no encoding called {name}. Try utf-16 or cp1258.", name=encoding)
            ) from error
        try:
            yield text
        except UnicodeError as error:
            raise UserError(
                _(
                    "{file}, line {line}: this is not {encoding} text. Save the file as UTF-8 (in "
                    "Excel: CSV UTF-8, or xlsx), or name its encoding, such as cp1258, with "
                    "--encoding.",
                    file=path.name,
                    line=_line_of(error, file),
                    encoding=encoding.upper(),
                )
            ) from error


def _line_of(error: UnicodeError, file: BinaryIO) -> int:
    """Return the number of the line in which decoding the file has just failed."""
    # The decoder was given the last bytes read, and says where in those it stopped.
    length = file.tell() - len(getattr(error, "object", b"")) + getattr(error, "start", 0)
    file.seek(0)
    sizes = (min(_BLOCK_BYTES, length - at) for at in range(0, length, _BLOCK_BYTES))
    return 1 + sum(file.read(size).count(b"\n") for size in sizes)


def read_text(path: Path, encoding: str | None = None) -> str:
    with opened_text(path, encoding) as file:
        return file.read()


def lines_in(path: Path, encoding: str | None = None) -> Generator[str, None, None]:
    """Yield the lines with their ends. U+2028 and its kin stay inside a line."""
    with opened_text(path, encoding) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_RECORD_CHARACTERS), ""), 1):
            if len(line) == MAX_RECORD_CHARACTERS:
                raise record_too_long(path.name, number)
            yield line


def count_lines(path: Path, starting: bytes = b"") -> int:
    """Count the lines without decoding them, so that too many are refused quickly."""
    check_size(path)
    feeds, returns, last = 0, 0, b""
    with path.open("rb") as file:
        for block in iter(partial(file.read, _BLOCK_BYTES), b""):
            feeds += block.count(b"\n" + starting)
            returns += 0 if feeds else block.count(b"\r" + starting)
            last = block
    return (feeds or returns) + (not last.rstrip(b"\0").endswith((b"\n", b"\r")))
