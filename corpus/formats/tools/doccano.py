"""doccano's exports. It has one text a task, so the pair is in that text or in its metadata."""

import re
from typing import Any

from corpus.formats.headers import sentence_columns

_BETWEEN = re.compile(r"(?:(?:\[SEP\]|</s>|\|\|\|?|[\n\t])\s*)+")
_CAPTION = re.compile(r"^(?:(?:câu|sentence|text|s)\s*[12ab]|[12ab])\s*[:)]\s+", re.IGNORECASE)


def matches(record: dict[str, Any]) -> bool:
    label = record.get("label", record.get("cats", record.get("annotations")))
    return isinstance(label, list) and ("text" in record or "data" in record)


def flatten(task: dict[str, Any]) -> list[dict[str, Any]]:
    fields = {**(task.get("meta") or task.get("metadata") or {}), **task}
    for key in ("meta", "metadata", "annotations", "cats", "Comments"):
        fields.pop(key, None)
    if not sentence_columns(list(fields)):
        parts = split_pair(str(fields.get("text", fields.get("data"))))
        if parts:
            fields["sentence1"], fields["sentence2"] = parts
    if "cats" in task:
        fields["label"] = task["cats"]
    # Old versions give a label's id, which says nothing of its meaning: the user must map it.
    labelled = [
        {**fields, "annotator": item["user"], "label": _label(item["label"])}
        for item in task.get("annotations") or []
    ]
    return labelled or [fields]


def split_pair(text: str) -> list[str] | None:
    parts = [_CAPTION.sub("", part) for part in _BETWEEN.split(text.strip())]
    return parts if len(parts) == 2 else None


def _label(label: object) -> object:
    return f"id {label}" if isinstance(label, int) else label
