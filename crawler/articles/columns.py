"""Which column of a user's file holds which part of an article."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from corpus.errors import UserError
from corpus.formats.values import exact_name, plain_name, spellings
from corpus.language import N_, _
from crawler.outlets.addresses import typed_url

Field = Literal["text", "summary", "title", "url", "published", "outlet"]
# A record's text under each column's name.
Cells = Mapping[str, str]

FIELDS: dict[Field, str] = {
    "text": N_("The article's text"),
    "summary": N_("Its lead"),
    "title": N_("Its title"),
    "url": N_("Its address"),
    "published": N_("Its date"),
    "outlet": N_("Its outlet"),
}
# The names that scrapers and people give each field, the most telling first.
_NAMES: dict[Field, str] = {
    "text": "text content body maintext articlebody fulltext nộidung paragraphs sentences "
    "article document bàiviết vănbản plaintext",
    "summary": "summary sapo lead description abstract tómtắt môtả",
    "title": "title headline tiêuđề",
    "url": "url link href đườngdẫn liênkết địachỉ",
    "published": "published publishedat publisheddate publishdate datepublished datepublish "
    "pubdate publishtime publishedtime date datetime ngàyđăng ngày thờigian timestamp time "
    "publish publishingdate publicationdate postedat",
    "outlet": "outlet source publisher domain hostname nguồn báo",
}
_FIELD_OF_NAME = {name: field for field, names in _NAMES.items() for name in spellings(names)}
_PART_OF_A_TEXT = re.compile("text|content|body|noidung|markdown|html")
_PART_OF_AN_ADDRESS = re.compile("ur[il]|link|href|source|nguon|canonical")
_OF_SOMETHING_ELSE = re.compile("image|img|thumb|photo|video|author|comment|caption|tag|categor")
_PAGE_ADDRESS = re.compile(r"\s*https?://[^/\s]+/\S+(?<!\.jpg|\.png)\s*")
# A column of shorter values holds a type or a count, as `content_type` does.
_SHORTEST_TEXT = 40


class UnclearColumn(UserError):
    """The user must say which column to read."""


def names_a_text(column: str, chosen: Mapping[Field, str]) -> bool:
    """Say whether a cell may be the header of the articles' text."""
    name = plain_name(column[:80])
    if named := chosen.get("text"):
        return name == plain_name(named)
    is_named = field_named(column[:80]) == "text"
    return is_named or (len(name) < 25 and bool(_PART_OF_A_TEXT.search(name)))


def match_columns(
    columns: Sequence[str], records: Sequence[Cells], chosen: Mapping[Field, str]
) -> dict[Field, list[str]]:
    """Return the columns that each field is read from. A record uses the first that it fills.

    `chosen` names a column by its name or its number, or none by "". The rest is worked out.
    """
    matched = {field: _find(name, columns) if name else [] for field, name in chosen.items()}
    free = [c for c in columns if not any(c in used for used in matched.values())]
    for field in (field for field in _NAMES if field not in chosen):
        matched[field] = _named(field, free)
        # A column called "link" may hold the link's words, beside one with its address.
        fits = typed_url if field == "url" else str.strip
        if not any(fits(record.get(c, "")) for c in matched[field] for record in records):
            matched[field] = _likely(field, free, records) or matched[field]
        free = [column for column in free if column not in matched[field]]
    return matched


def _find(name: str, columns: Sequence[str]) -> list[str]:
    found = [c for c in columns if c == name] or [
        c for n, c in enumerate(columns, 1) if plain_name(name) in (plain_name(c), str(n))
    ]
    if not found:
        raise UserError(
            _("There is no column “{name}”. The file has: {all}.", name=name, all=listed(columns))
        )
    return found[:1]


def _named(field: Field, columns: Sequence[str]) -> list[str]:
    """Match by name. A nested field such as `meta.url` counts only if no plain one matches."""
    names = list(dict.fromkeys(spellings(_NAMES[field])))
    # WordPress keeps each text under `rendered`.
    plain = [c for n in names for c in columns if exact_name(c.removesuffix(".rendered")) == n]
    own = [c for c in columns if not _OF_SOMETHING_ELSE.search(plain_name(c))]
    return plain or [c for name in names for c in own if exact_name(c.rpartition(".")[2]) == name]


def _likely(field: Field, columns: Sequence[str], records: Sequence[Cells]) -> list[str]:
    """Match by a part of the name and by the contents, but only if one column alone fits."""

    def called(part: re.Pattern[str]) -> list[str]:
        names = ((column, plain_name(column)) for column in columns)
        return [c for c, name in names if part.search(name) and not _OF_SOMETHING_ELSE.search(name)]

    def values(column: str) -> list[str]:
        return [record[column] for record in records if record.get(column)] or [""]

    fitting = []
    if field == "text":
        fitting = [c for c in called(_PART_OF_A_TEXT) if max(map(len, values(c))) >= _SHORTEST_TEXT]
    elif field == "url":
        fitting = address_columns(columns, records)
        fitting = [c for c in called(_PART_OF_AN_ADDRESS) if c in fitting] or fitting
    return fitting if len(fitting) == 1 else []


def address_columns(columns: Sequence[str], records: Sequence[Cells]) -> list[str]:
    """Return the columns that mostly hold the addresses of pages."""

    def fits(column: str) -> bool:
        values = [record[column] for record in records if record.get(column)]
        # A feed's or a section's address repeats.
        return 2 * len(set(filter(_PAGE_ADDRESS.fullmatch, values))) > len(values)

    return [c for c in columns if not _OF_SOMETHING_ELSE.search(plain_name(c)) and fits(c)]


def field_named(name: str) -> Field | None:
    return _FIELD_OF_NAME.get(exact_name(name))


def listed(columns: Sequence[str]) -> str:
    return ", ".join(column[:40] for column in columns[:30]) or "-"
