"""What the tools' modules have in common: a row for each person, a column for each question."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from corpus.formats.headers import sentence_columns

_BETWEEN = re.compile(r"(?:(?:\[SEP\]|</s>|\|\|\|?|[\n\t])\s*)+")
_CAPTION = re.compile(r"^(?:(?:câu|sentence|text|s)\s*[12ab]|[12ab])\s*[:)]\s+", re.IGNORECASE)


class Question(NamedTuple):
    """The key of a person's answer, which keeps it apart from a task's field of the same name."""

    name: str
    # Otherwise the answer is a rating, a comment or the like.
    is_choice: bool = True


Record = dict[Any, Any]


def row_for_each(fields: Record, answers: Mapping[str, Mapping[Question, Any]]) -> list[Record]:
    """Return a row for each person who answered, or the bare task if nobody did."""
    rows = [{**fields, "annotator": person, **given} for person, given in answers.items()]
    return rows or [fields]


def split_pair(text: str) -> list[str] | None:
    """Return the two sentences of a text that holds them on two lines, or around a marker."""
    parts = [_CAPTION.sub("", part) for part in _BETWEEN.split(text.strip())]
    return parts if len(parts) == 2 else None


def with_sentences(fields: Record) -> Record:
    """Give the pair its own two fields, for tools that show one text for each task."""
    key = "text" if "text" in fields else "data"
    if sentence_columns(list(fields)) or not (parts := split_pair(str(fields.get(key)))):
        return fields
    return {"sentence1": parts[0], "sentence2": parts[1], **fields}
