"""Potato's exports. They have a row for each person's answers, and name each pair only by an id."""

from dataclasses import replace

from corpus.formats.grid import Grid, Rows
from corpus.formats.headers import sentence_columns
from corpus.formats.tools.questions import Question, Record, with_sentences

NAME = "Potato"
_TICKED = ("true", "on")


def matches(record: Record) -> bool:
    return "instance_id" in record and "user_id" in record


def flatten(record: Record) -> list[Record]:
    """Return a person's answers by question. CSV has a column `question.choice` for each choice."""
    fields = {key: value for key, value in record.items() if key not in ("spans", "links")}
    if isinstance(nested := fields.get("labels"), dict):
        del fields["labels"]
        fields |= {f"{name}.{key}": one for name in nested for key, one in nested[name].items()}
    answers: dict[Question, list[object]] = {}
    for key in [key for key in fields if "." in key]:
        name, _dot, choice = key.partition(".")
        if (value := fields.pop(key)) not in ("", None):
            is_choice = str(value).lower() in (choice.lower(), *_TICKED)
            answers.setdefault(Question(name, is_choice), []).append(choice if is_choice else value)
    origin = fields.pop("annotator_origin", None) or "human"
    is_a_person = (origin.get("kind") if isinstance(origin, dict) else origin) == "human"
    return [{**with_sentences(fields), **answers}] if is_a_person else []


def joined(answers: Grid, items: Grid) -> Grid:
    """Give each row of answers the sentences of its item, from the data file."""
    rows = (cells for _number, cells in items.rows)
    names, own = items.header or next(rows, []), answers.header or []
    key = next((names.index(name) for name in ("item_id", "id") if name in names), 0)
    filled = (cells for cells in rows if len(cells) > key)
    records = {
        cells[key]: with_sentences(dict(zip(names, cells, strict=False))) for cells in filled
    }
    fields = list(next(iter(records.values()), {}))
    # Only the sentences, since a label that came with an item is nobody's answer.
    wanted = [fields[place] for place in sentence_columns(fields) or range(len(fields))]

    def joined_rows() -> Rows:
        for number, cells in answers.rows:
            item = records.get(cells[own.index("instance_id")], {})
            yield number, cells + [item.get(name, "") for name in wanted]

    return replace(answers, header=own + wanted, rows=joined_rows())
