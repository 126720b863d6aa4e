"""Label Studio's full JSON export. Its JSON-MIN and CSV exports are ordinary tables."""

from typing import Any

from corpus.formats.values import is_label


def matches(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict)


def flatten(task: dict[str, Any]) -> list[dict[str, Any]]:
    """A record for each annotation. Predictions, drafts and skips are nobody's label."""
    annotations = task.get("annotations") or task.get("completions") or []
    done = [a for a in annotations if not a.get("was_cancelled") and _choice(a)]
    done.sort(key=lambda annotation: annotation.get("updated_at") or "")
    latest = {_person(annotation): _choice(annotation) for annotation in done}
    labelled = [
        {**task["data"], "annotator": person, "final_label": choice}
        for person, choice in latest.items()
    ]
    return labelled or [task["data"]]


def _person(annotation: dict[str, Any]) -> str:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        return str(person.get("email") or person.get("id"))
    return "" if person is None else str(person)


def _choice(annotation: dict[str, Any]) -> str:
    results = [result.get("value", {}) for result in annotation.get("result") or []]
    answers = [", ".join(value["choices"]) for value in results if value.get("choices")]
    answers += [str(value["rating"]) + " stars" for value in results if "rating" in value]
    # A task may ask further questions. Two that both read as labels are refused further on.
    return " and ".join([answer for answer in answers if is_label(answer)] or answers[:1])
