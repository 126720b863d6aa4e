"""A user's text file as text."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.limits import check_size
from corpus.language import _

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def read_text(path: Path, encoding: str | None = None) -> str:
    """UTF-8, or what the byte-order mark or `encoding` says. Every line ends in a line feed."""
    from bs4.dammit import EncodingDetector

    check_size(path)
    data, marked = EncodingDetector.strip_byte_order_mark(path.read_bytes())
    encoding = marked or encoding or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise UserError(
            _(
                "{file}, line {line}: this is not {encoding} text. Save the file as UTF-8 (in "
                "Excel: CSV UTF-8, or xlsx), or name its encoding, as in --encoding cp1258.",
                file=path.name,
                line=data.count(b"\n", 0, error.start) + 1,
                encoding=encoding.upper(),
            )
        ) from error
    except (LookupError, UnicodeError) as error:
        raise UserError(
            _("There is no encoding called {name}. Try utf-16 or cp1258.", name=encoding)
        ) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends. Unlike `splitlines`, it leaves U+2028 and its kin inside a line."""
    return (match[0] for match in _LINE.finditer(text))
