"""Label Studio's exports: JSON has a record for each task, and the others a row for each answer."""

from typing import Any

from corpus.formats.tools.questions import Question, Record, row_for_each, with_sentences

NAME = "Label Studio"
_KEYS_OF_A_ROW = {"annotator", "annotation_id"}


def matches(record: Record) -> bool:
    return isinstance(record.get("data"), dict) or record.keys() >= _KEYS_OF_A_ROW


def flatten(task: Record) -> list[Record]:
    """Return each person's last annotation. Predictions, drafts and skips are nobody's label."""
    if "annotation_id" in task:
        # A task's field is called `_data_label` if a question has its name.
        dropped = ("_data_", "created_at", "updated_at")
        return [with_sentences({k: v for k, v in task.items() if not k.startswith(dropped)})]
    annotations = task.get("annotations") or task.get("completions") or []
    done = [one for one in annotations if one.get("result") and not one.get("was_cancelled")]
    done.sort(key=lambda annotation: annotation.get("updated_at") or "")
    latest = {_person(one): dict(map(_answer, one["result"])) for one in done}
    return row_for_each(with_sentences(task["data"]), latest)


def _person(annotation: Record) -> str:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        return str(person.get("email") or person.get("id"))
    return "" if person is None else str(person)


def _answer(result: Record) -> tuple[Question, Any]:
    name, value = result.get("from_name") or "label", result.get("value") or {}
    if "choices" in value or "taxonomy" in value:
        # A choice in a taxonomy is the path to it.
        chosen = value.get("choices") or value.get("taxonomy") or []
        return Question(name), [one[-1] if isinstance(one, list) else one for one in chosen]
    if "rating" in value:
        return Question(name, is_choice=False), f"{value['rating']} stars"
    # Any other control keeps its answer under the name of its type, or as the only entry.
    answer = value.get(result.get("type"), next(iter(value.values()), None))
    return Question(name, is_choice=False), answer
