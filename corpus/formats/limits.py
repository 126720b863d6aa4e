"""How much a file may hold."""

from pathlib import Path

from corpus.errors import UserError
from corpus.language import _

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_WORKBOOK_CELLS = 20_000_000
MAX_SENTENCE_CHARACTERS = 5_000
# A line of a table, or a record in JSON. It may be a whole article.
MAX_RECORD_CHARACTERS = 5_000_000


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(
            _(
                "{file} is larger than the limit of {limit} MB. Split it into several files.",
                file=path.name,
                limit=MAX_FILE_BYTES // MEGABYTE,
            )
        )


def check_unpacked_size(path: Path, size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise UserError(
            _(
                "{file} unpacks to more than the limit of {limit} MB. Split it into several files.",
                file=path.name,
                limit=limit // MEGABYTE,
            )
        )


def check_shape(file: str, *, rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise UserError(
            _(
                "{file} passes the limit of {rows:,} rows and {columns:,} columns. Split it, or "
                "delete the empty lines and the columns that are not needed.",
                file=file,
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
            )
        )


def record_too_long(file: str, line: int) -> UserError:
    return UserError(
        _(
            "{file}, line {line}: this is longer than the limit of {limit:,} characters for one "
            "row. Check that it is the right file, and that each row has its own line.",
            file=file,
            line=line,
            limit=MAX_RECORD_CHARACTERS,
        )
    )
