"""Which columns hold labels, and whose. Where two readings are possible, the user is asked."""

from collections.abc import Sequence

from corpus.formats import headers
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.mapping.columns import Columns, column_values
from corpus.formats.tools import label_studio
from corpus.formats.values import exact_name, is_label, parse_label, parse_tags, stands_for_a_label
from corpus.language import N_, _

_FEW_VALUES = 6
_WHICH = N_(
    "{file}: the labels could be in any of the columns {names}. Choose one with --label, or delete "
    "the others."
)
_FINAL_OR_ANNOTATOR = N_(
    "{file}: is the column {name} the final label, or one more annotator's? Choose with --final or "
    "--annotator-column, or leave it out with --ignore."
)
_FINAL_OR_FIRST = N_(
    "{file}: are the labels in {name} final, or one annotator's beside the empty column {other}? "
    "Choose with --label, or give both with --annotator-column."
)
_NOBODY_ANSWERED = N_(
    "{file}: nobody has answered these tasks, and the field {name} came with them. If people gave "
    "these labels, choose it with --label. If not, leave it out with --ignore."
)
_PEOPLE_OR_MODEL = N_(
    "{file}: the column {name} holds only 0 and 1. If people gave these labels, choose it with "
    "--label. If a model did, leave it out with --ignore."
)
_YES_MEANS_NO = N_(
    "{file}: in the column {name}, a yes seems to mean that the sentences differ. Choose it with "
    "--label and say what its values mean with --yes and --no, or leave it out with --ignore."
)
_COLUMN_FOR_EACH_ANSWER = N_(
    "{file} has a column for each answer: {names}. Put the labels in one column, with 1 for a "
    "paraphrase and 0 for any other pair."
)
_TOOK_ANNOTATORS = N_(
    "{file}: took each of the columns {names} as one annotator's labels. If that is wrong, choose "
    "with --annotator-column or --ignore."
)
_TOOK_LABEL = N_(
    "{file}: took column {name} as the label. If that is wrong, choose it with --label."
)
_NO_LABEL = N_(
    "{file}: found no label column, so the pairs have no label. If one of {names} holds it, choose "
    "it with --label."
)


class LabelColumns:
    """Finds the label columns in a sample of the rows, and notes them in `columns`."""

    def __init__(
        self, grid: Grid, columns: Columns, rows: Sequence[Cells], options: ReadOptions
    ) -> None:
        self._grid, self._columns, self._options = grid, columns, options
        self._names, self._values = columns.names, column_values(columns, rows)
        self._words = {exact_name(word): 1 for word in options.yes}
        self._words |= {exact_name(word): 0 for word in options.no}

    def find(self) -> None:
        columns, options = self._columns, self._options
        if options.label != "":
            self._find_relation_and_tags()
        is_open = options.label is None and not columns.annotators
        if is_open and columns.has_header:
            titled = (i for i in self._allowed() if not self._names[i].isdecimal())
            columns.still_empty = {i for i in titled if not any(self._values[i])}
        if self._grid.questions is not None:
            if is_open:
                self._choose_question()
            return
        for role in ("label", "final") if options.label is None else ():
            named = columns.named(role, columns.unused())
            if getattr(options, role) is None and len(named) == 1:
                columns.roles[role] = named[0]
        if not (columns.annotators or "annotator" in columns.roles or options.annotator == ""):
            self._find_annotators()
        if columns.annotators:
            self._find_final_label()
        elif options.label is None:
            self._find_single_label()

    def _find_relation_and_tags(self) -> None:
        columns = self._columns
        for role in ("relation", "tags"):
            for place in columns.named(role, columns.unused())[:1]:
                # Other corpora have columns of these names for other things.
                cells = set(self._values[place])
                if role == "tags":
                    fits = None not in map(parse_tags, cells)
                else:
                    fits = bool(cells & {"same", "different"}) or not self._holds_labels(place)
                if fits and getattr(self._options, role) is None:
                    columns.roles[role] = place

    def _choose_question(self) -> None:
        """Choose among a tool's questions. A field of the task is nobody's answer."""
        columns = self._columns
        asked = [place for place in self._grid.questions or () if place in columns.unused()]
        answers = {place: set(map(exact_name, self._values[place])) for place in asked}
        chosen = [place for place in asked if answers[place] & self._words.keys()]
        if len(chosen := chosen or columns.named("label", asked) or asked) > 1:
            self._ask(_WHICH, *chosen)
        elif chosen:
            columns.roles["label"] = chosen[0]
        elif own := columns.named("label", columns.unused()):
            self._ask(_NOBODY_ANSWERED, *own)

    def _find_annotators(self) -> None:
        columns, names = self._columns, self._names
        people = [i for i in self._candidates() if headers.may_name_a_person(names[i])]
        titled = [
            place
            for place in self._allowed()
            if headers.names_an_annotator(names[place])
            and (place in people or not any(self._values[place]))
        ]
        are_titled = len(titled) > 1 and not set(titled).isdisjoint(people)
        if len(found := titled if are_titled else people) < 2:
            return
        label = columns.roles.get("label")
        if not (are_titled or label is None or self._is_final_beside(label, found)):
            return
        for place in found:
            name = headers.annotator_name(names[place])
            columns.annotators[place] = name if columns.has_header else f"annotator {name}"
        if not are_titled:
            columns.warnings.append(self._message(_TOOK_ANNOTATORS, *found))

    def _is_final_beside(self, label: int, people: Sequence[int]) -> bool:
        # Without its tone mark, "Nhan" may be one more of the people.
        return self._names[label] != "Nhan" and self._follows(label, people, share=2 / 3)

    def _find_final_label(self) -> None:
        """Find the label that settles the annotators' columns."""
        columns, options = self._columns, self._options
        if "label" in columns.roles:
            columns.roles.setdefault("final", columns.roles.pop("label"))
        if "" in (options.label, options.final):
            return
        settled = [] if "final" in columns.roles else columns.named("settled", self._allowed())
        if len(settled) == 1 and self._follows(settled[0], list(columns.annotators), share=1):
            columns.roles["final"] = settled[0]
        doubtful = [i for i in self._candidates() if i in settled or not options.annotator_columns]
        if doubtful:
            self._ask(_FINAL_OR_ANNOTATOR, *doubtful)

    def _find_single_label(self) -> None:
        columns, roles, likely = self._columns, self._columns.roles, self._candidates()
        if "final" in roles:
            if "annotator" not in roles or "label" not in roles:
                roles["label"] = roles.pop("final")
            return
        if (label := roles.get("label")) is not None:
            # Label Studio's tables put a task's own fields beside each person's answer.
            rivals = self._few_valued() if self._grid.tool == label_studio.NAME else likely
            rivals = [i for i in rivals if self._labels(i) != self._labels(label)]
            likely = [label, *(i for i in rivals if not headers.is_named("score", self._names[i]))]
        opposite = [place for place in likely if headers.means_no(self._names[place])]
        if len(likely) > 1:
            self._ask(_COLUMN_FOR_EACH_ANSWER if opposite else _WHICH, *likely)
        elif opposite:
            self._ask(_YES_MEANS_NO, *opposite)
        elif likely and label is None:
            self._take_unnamed(likely[0])
        elif not likely and "relation" not in roles and (few := self._few_valued()):
            columns.warnings.append(self._message(_NO_LABEL, *few))

    def _take_unnamed(self, place: int) -> None:
        columns = self._columns
        partners = [i for i in (place + 1, place - 1) if i in columns.still_empty]
        is_numbers = not any(map(str.isalpha, self._values[place]))
        if headers.is_named("score", self._names[place]) and is_numbers:
            self._ask(_PEOPLE_OR_MODEL, place)
        elif partners and "annotator" not in columns.roles:
            self._ask(_FINAL_OR_FIRST, place, partners[0])
        else:
            columns.roles["label"] = place
            columns.warnings.append(self._message(_TOOK_LABEL, place))

    def _ask(self, message: str, *places: int) -> None:
        self._columns.question = self._message(message, *places)

    def _message(self, message: str, *places: int) -> str:
        first, last, listed = self._names[places[0]], self._names[places[-1]], self._columns.listed
        return _(message, file=self._grid.name, name=first, other=last, names=listed(places))

    def _follows(self, place: int, annotators: Sequence[int], share: float) -> bool:
        """Say whether the column has the annotators' label in the rows where they agree."""
        rows = zip(self._labels(place), *map(self._labels, annotators), strict=True)
        agreed = [
            final in given
            for final, *given in rows
            if final is not None and len(set(given) - {None}) == 1
        ]
        return sum(agreed) >= share * len(agreed)

    def _allowed(self) -> list[int]:
        """Return the unread columns whose names allow labels."""
        names = self._names
        free = (i for i in self._columns.unused() if not headers.names_remarks(names[i]))
        # In Sánh's own candidates, the score beside `wor` is a model's.
        free = (i for i in free if not (names[i] == "score" and "wor" in names))
        return [place for place in free if headers.may_hold_labels(names[place])]

    def _candidates(self) -> list[int]:
        return list(filter(self._holds_labels, self._allowed()))

    def _few_valued(self) -> list[int]:
        return [i for i in self._allowed() if 0 < len(set(self._values[i]) - {""}) <= _FEW_VALUES]

    def _labels(self, place: int) -> list[int | None]:
        return [
            self._words.get(exact_name(cell[:80]), parse_label(cell) if is_label(cell) else None)
            for cell in self._values[place]
        ]

    def _holds_labels(self, place: int) -> bool:
        cells = list(filter(None, self._values[place]))
        counts_rows = len(set(cells)) == len(cells) > 2 and all(map(str.isdecimal, cells))
        meant = sum(stands_for_a_label(c) or exact_name(c[:80]) in self._words for c in cells)
        # A column of nothing but errors, or of "Khác", is some other formula or category.
        is_telling = len(set(cells)) > 1 or set(self._labels(place)) != {None}
        return 2 * meant > len(cells) and is_telling and not counts_rows
