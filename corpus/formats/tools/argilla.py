"""Argilla's exports, nested or flattened. Only responses are labels; suggestions are a model's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corpus.formats.printed import parse_printed
from corpus.formats.tools.questions import Question, Record, row_for_each

NAME = "Argilla"
MAY_BE_DRAFTS = "pending, perhaps with drafts"
_NOT_GIVEN = ("draft", "discarded")
_FLAT_KEY = re.compile(r"(.+)\.responses(?:\.users|\.status)?")


def matches(record: Record) -> bool:
    return isinstance(record.get("fields"), dict) or any(
        key.endswith((".responses", ".suggestion", "-suggestion", "annotation_agent"))
        or _are_responses(value)
        for key, value in record.items()
    )


def _are_responses(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and {"user_id", "value"} <= first.keys()


def flatten(record: Record) -> list[Record]:
    answers: defaultdict[str, dict[Question, Any]] = defaultdict(dict)
    read = {"fields", "responses"}
    responses = list(_responses(record))
    # The nested export does not mark drafts. Two on a pending record would pass for agreement.
    unmarked = {person for _name, person, _value, status in responses if status is None}
    may_be_drafts = record.get("status") == "pending" and len(unmarked) > 1
    for name, person, value, status in responses:
        read.add(name)
        status = "draft" if may_be_drafts else status
        if status not in _NOT_GIVEN and value is not None:
            is_choice = isinstance(value, list) or len(str(value).split()) < 5
            answers[str(person or "")][Question(name, is_choice)] = value
    rest = {k: v for k, v in record.items() if k not in read and not _FLAT_KEY.fullmatch(k)}
    if may_be_drafts:
        rest["status"] = MAY_BE_DRAFTS
    return row_for_each({**(record.get("fields") or {}), **rest}, answers)


def _responses(record: Record) -> Iterator[tuple[str, Any, Any, Any]]:
    """Yield the question, the person, the answer and its status."""
    # Version 1 has three layouts: one `annotation`, a list of responses with all of a person's
    # `values`, and each question's responses under its bare name.
    if "annotation_agent" in record:
        status = str(record.get("status")).lower()
        yield "annotation", record["annotation_agent"], record.get("annotation"), status
    nested = record.get("responses") or {k: v for k, v in record.items() if _are_responses(v)}
    for one in nested if isinstance(nested, list) else ():
        for name, answer in (one.get("values") or {}).items():
            yield name, one.get("user_id"), answer.get("value"), one.get("status")
    for name, responses in nested.items() if isinstance(nested, dict) else ():
        for one in responses or ():
            yield name, one.get("user_id"), one.get("value"), one.get("status")
    for key in (key for key in record if key.endswith(".responses")):
        values, people, states = (_list(record.get(key + end)) for end in ("", ".users", ".status"))
        question = key.removesuffix(".responses")
        for place, value in enumerate(values):
            yield question, people[place], value, states[place] if states else None


def _list(value: Any) -> list[Any]:
    items = parse_printed(value) if isinstance(value, str) and value else value or []
    if not isinstance(items, list):
        raise TypeError(value)
    return items
