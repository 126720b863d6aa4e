"""The labels, relations and tags in a row, and who gave them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, get_args

from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.mapping.columns import Columns
from corpus.formats.mapping.notes import MAX_WARNINGS, Notes
from corpus.formats.tools import doccano, label_studio
from corpus.formats.values import STRAY_MARKS, parse_label, parse_relation, parse_tags
from corpus.language import N_, _
from corpus.relations import PARAPHRASES, RELATIONS, Relation, Tag, flipped, label_of
from vietnamese.spelling import display_text, fold

# A letter is a label only beside its partner: `c` is "có" beside `k`, but not beside `e` and `n`.
_LETTERS = ({"y", "n"}, {"t", "f"}, {"c", "k"})


class Answer(NamedTuple):
    """A label, with the relation and the tags that came with it."""

    label: int
    relation: Relation | None = None
    tags: tuple[str, ...] = ()

    def turned(self, swapped: bool = True) -> "Answer":
        """Return the answer for the same two sentences the other way round, if `swapped`."""
        return self._replace(relation=flipped(self.relation)) if swapped else self

    def after(self, earlier: "Answer | None") -> "Answer":
        """Return this answer, with the relation and tags of an earlier one where it has none."""
        if earlier is None:
            return self
        return Answer(self.label, self.relation or earlier.relation, self.tags or earlier.tags)

    def adds_nothing_to(self, other: "Answer") -> bool:
        return self.label == other.label and self.relation in (None, other.relation)


# Each annotator's name, with their answer.
Votes = tuple[tuple[str, Answer], ...]
_BARE = {0: Answer(0), 1: Answer(1), None: None}


class AnswerReader:
    """Reads the labels in each row of a table. With `votes`, each must have an annotator."""

    def __init__(
        self,
        grid: Grid,
        columns: Columns,
        sample: Sequence[Cells],
        options: ReadOptions,
        notes: Notes,
        *,
        votes: bool,
    ) -> None:
        self._grid, self._notes, self._needs_names = grid, notes, votes
        self._roles, self._annotators = columns.roles, columns.annotators
        self._definition = options.definition
        self._users_words: dict[str, int | None] = {
            fold(word.strip()): label
            for words, label in ((options.yes, 1), (options.no, 0), (options.unlabelled, None))
            for word in words
        }
        self._read_before: dict[str, int | None] = {}
        places = [*self._annotators, *map(self._roles.get, ("label", "final"))]
        self._unclear = self._unclear_words(
            cell for row in sample for place, cell in enumerate(row) if place in places
        )
        # The one annotator of a whole file is named by an option, or by its name in a folder.
        named_by_file = votes or (grid.tool == doccano.NAME and grid.annotator != "all")
        self._default_name = options.annotator_name or (grid.annotator if named_by_file else None)
        self._only_annotator, self._renamed = options.annotator_name, _renamed(options.names)
        self._lists_every_task = grid.tool == label_studio.NAME and "annotation_id" in columns.names
        self._first_name: str | None = None
        has_labels = "label" in self._roles or "relation" in self._roles
        has_names = "annotator" in self._roles or self._default_name
        if votes and not (self._annotators or (has_labels and has_names)):
            raise UserError(
                _(
                    "{file} does not say who gave which label. It needs the columns annotator "
                    "and label, or a column for each annotator; its columns are: {names}. If one "
                    "person labelled it all, name them with --by.",
                    file=self._grid.name,
                    names=columns.listed(),
                )
            )

    def read(self, number: int, cells: Cells) -> tuple[Answer | None, Votes]:
        """Return the row's final label, if it gives one, and its annotators' labels."""
        roles = self._roles
        if self._annotators:
            given = ((n, self._bare(number, cells[i])) for i, n in self._annotators.items())
            votes = tuple((self._person(name), answer) for name, answer in given if answer)
            return self._answer(number, cells, "final"), votes
        answer = self._answer(number, cells, "label")
        final = self._bare(number, cells[roles["final"]]) if "final" in roles else None
        name = display_text(cells[roles["annotator"]]) if "annotator" in roles else ""
        if not name and self._lists_every_task:
            return None, ()  # nobody did the task, so any label came with it
        if name := name or self._default_name or "":
            return final, ((self._person(name), answer),) if answer else ()
        if answer and self._needs_names:
            raise self._refusal(number, _("the label has no annotator. Fill in the name."))
        return final or answer, ()

    def _person(self, name: str) -> str:
        """Return who the file's annotator of this name is."""
        if not self._only_annotator:
            return self._renamed.get(fold(name), name)
        if name != self._only_annotator and fold(name) != fold(self._first_name or name):
            raise UserError(
                _(
                    "{file} has several annotators, such as {first} and {second}. Leave out --by, "
                    "and say who each one is with --name if their names do not.",
                    file=self._grid.name,
                    first=self._first_name,
                    second=name,
                )
            )
        self._first_name = name if name != self._only_annotator else self._first_name
        return self._only_annotator

    def _unclear_words(self, cells: Iterable[str]) -> set[str]:
        """Return the words whose usual meaning cannot be trusted in this file."""
        words = {fold(cell.strip()) for cell in cells} | self._users_words.keys()
        words -= {word for word, label in self._users_words.items() if label is None}
        letters = {word for word in words if len(word) == 1 and word.isalpha()}
        unclear = {letter for both in _LETTERS if not letters <= both for letter in both}
        # Where 0 is said to be a paraphrase, 1 need not be one.
        if self._users_words.get("0") == 1 or self._users_words.get("1") == 0:
            unclear |= {"0", "1"}
        return unclear

    def _answer(self, number: int, cells: Cells, role: str) -> Answer | None:
        roles = self._roles
        answer = self._bare(number, cells[roles[role]]) if role in roles else None
        if "relation" in roles and (cell := cells[roles["relation"]]).strip():
            answer = self._with_relation(number, cells, answer, cell)
        if answer and "tags" in roles and (cell := cells[roles["tags"]]):
            if (tags := parse_tags(cell)) is None:
                message = _(
                    "cannot read the tags “{value}”. Choose from {names}, or leave the column out "
                    "with --ignore.",
                    value=display_text(cell)[:60],
                    names=", ".join(get_args(Tag)),
                )
                raise self._refusal(number, message)
            answer = answer._replace(tags=tags)
        return answer

    def _with_relation(
        self, number: int, cells: Cells, bare: Answer | None, cell: str
    ) -> Answer | None:
        try:
            relation = parse_relation(cell)
        except ValueError:
            message = _(
                "cannot read the relation “{value}”. Choose from {names}, or leave the column out "
                "with --ignore.",
                value=display_text(cell)[:60],
                names=", ".join(RELATIONS),
            )
            raise self._refusal(number, message) from None
        if relation is None:
            return bare
        stated = cells[self._roles["definition"]].strip() if "definition" in self._roles else ""
        definition = stated if stated in PARAPHRASES else self._definition
        if bare and bare.label != label_of(relation, definition):
            message = _(
                "the label {label} contradicts the relation {relation}. Correct one of them. If "
                "the labels follow the strict or the lenient definition, say so with --definition.",
                label=bare.label,
                relation=relation,
            )
            raise self._refusal(number, message)
        return Answer(label_of(relation), relation)

    def _bare(self, number: int, cell: str) -> Answer | None:
        if cell in self._read_before:
            return _BARE[self._read_before[cell]]
        value = cell.strip()
        label = self._label(number, value)
        if value and len(self._notes.label_words) < MAX_WARNINGS:
            self._notes.label_words[display_text(value)] = label
        if label is None or not value.endswith(tuple(STRAY_MARKS)):
            self._read_before[cell] = label
        else:
            message = N_("{place}: read the label “{value}” as {label}.")
            self._notes.warn(message, place=self._grid.place(number), value=value, label=label)
        return _BARE[label]

    def _label(self, number: int, value: str) -> int | None:
        if (word := fold(value)) in self._users_words:
            return self._users_words[word]
        # A rejection in Prodigy reads so.
        if (opposite := self._users_words.get(word.removeprefix("not "))) is not None:
            return 1 - opposite
        with suppress(ValueError):
            if word not in self._unclear:
                return parse_label(value)
        message = _(
            "cannot read the label “{value}”. Write 1 or 0 (or yes/no, có/không), or say what it "
            "means with --yes, --no or --unlabelled.",
            value=display_text(value[:200]).encode(errors="replace").decode()[:60],
        )
        raise self._refusal(number, message)

    def _refusal(self, number: int, cause: str) -> UserError:
        return UserError(f"{self._grid.place(number)}: {cause}")


def _renamed(names: Iterable[str]) -> dict[str, str]:
    renamed = {}
    for typed in names:
        old, _equals, new = map(display_text, typed.partition("="))
        if not (old and new):
            raise UserError(_("Write --name as in 1=Lan, and not as “{typed}”.", typed=typed))
        renamed[fold(old)] = new
    return renamed
