"""doccano's exports. It has one text a task, so the pair is in that text or in its metadata."""

from corpus.formats.tools.questions import Record, with_sentences

NAME = "doccano"
_LABEL_KEYS = ("label", "labels", "cats", "annotations")


def matches(record: Record) -> bool:
    if "text" not in record and "data" not in record:
        return False
    label = next((record[key] for key in _LABEL_KEYS if key in record), None)
    # In a CSV export the label is plain text, so only the pair in one text tells.
    return isinstance(label, list) or ("label" in record and with_sentences(record) is not record)


def flatten(task: Record) -> list[Record]:
    fields = {**(task.get("meta") or task.get("metadata") or {}), **task}
    for key in ("meta", "metadata", "annotations", "cats"):
        fields.pop(key, None)
    fields = with_sentences(fields)
    if "cats" in task:
        fields["label"] = task["cats"]
    # Old versions give a label's id, which says nothing of its meaning: the user must map it.
    labelled = [
        {**fields, "annotator": item["user"], "label": _label(item["label"])}
        for item in task.get("annotations") or []
    ]
    return labelled or [fields]


def _label(label: object) -> object:
    return f"id {label}" if isinstance(label, int) else label
