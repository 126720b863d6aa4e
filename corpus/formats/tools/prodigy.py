"""Prodigy's exports. A task proposes a label, and `answer` says what the person made of it."""

import re

from corpus.formats.grid import cell_text
from corpus.formats.tools.questions import Question, Record, with_sentences
from corpus.formats.values import is_label, parse_label

NAME = "Prodigy"
_ANSWERS = ("accept", "reject", "ignore")
# Prodigy calls it by its starting time, so one person would become another at every sitting.
_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def matches(record: Record) -> bool:
    return record.get("answer") in _ANSWERS


def flatten(task: Record) -> list[Record]:
    fields = with_sentences(task)
    person = task.get("_annotator_id") or task.get("_session_id")
    if _UNNAMED_SESSION.fullmatch(str(person)):
        fields, person = {key: fields[key] for key in fields if key != "_annotator_id"}, None
    return [{**fields, **({"annotator": person} if person else {}), Question("label"): _said(task)}]


def _said(task: Record) -> object:
    if task["answer"] == "ignore":
        return None
    accepted = task["answer"] == "accept"
    if isinstance(task.get("accept"), list) or "options" in task:
        # A number is only an option's place in the list, and 0 may well be "Paraphrase".
        texts = {one.get("id"): one.get("text") for one in task.get("options") or ()}
        chosen = task.get("accept", ()) if accepted else ()
        return [texts.get(one) or one if isinstance(one, int) else one for one in chosen]
    proposed = cell_text(task.get("label")) or "yes"
    if accepted:
        return proposed
    return ("no" if parse_label(proposed) else "yes") if is_label(proposed) else f"not {proposed}"
