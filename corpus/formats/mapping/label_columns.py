"""Which columns hold labels, and whose. Where two readings are possible, the user is asked."""

from collections import defaultdict
from collections.abc import Sequence

from corpus.formats import headers
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.mapping.columns import Columns, column_values
from corpus.formats.values import is_label, parse_label, parse_tags, plain_name, stands_for_a_label
from corpus.language import _

_FEW_VALUES = 6


class LabelColumns:
    """Completes `columns` from a sample of the rows. With `votes`, annotators are expected."""

    def __init__(
        self, grid: Grid, columns: Columns, rows: Sequence[Cells], options: ReadOptions, votes: bool
    ) -> None:
        self._grid, self._columns, self._options, self._votes = grid, columns, options, votes
        self._values = column_values(columns, rows)
        self._words = {plain_name(word): 1 for word in options.yes}
        self._words |= {plain_name(word): 0 for word in options.no}

    def find(self) -> None:
        columns, options = self._columns, self._options
        if options.label != "":
            self._find_relation_and_tags()
        if options.label is None and columns.has_header and not columns.annotators:
            titled = (i for i in self._free() if not columns.names[i].isdecimal())
            empty = (place for place in titled if not any(self._values[place]))
            columns.still_empty = {i for i in empty if not headers.names_remarks(columns.names[i])}
        if self._grid.questions is not None:
            if options.label is None and not columns.annotators:
                self._choose_question()
            return
        if options.label is None:
            self._take_named("label")
            self._take_named("final")
        if not (columns.annotators or "annotator" in columns.roles or options.annotator == ""):
            self._find_annotators()
        if columns.annotators:
            self._find_settled_label()
        elif options.label is None:
            self._find_single_label()
            self._refuse_a_column_for_each_answer()

    def _find_relation_and_tags(self) -> None:
        columns = self._columns
        for role in ("relation", "tags"):
            for place in columns.named(role, columns.unused())[:1]:
                # Other corpora have columns of these names for other things.
                fits = self._holds_tags(place) if role == "tags" else not self._is_yes_or_no(place)
                if fits and getattr(self._options, role) is None:
                    columns.roles[role] = place

    def _choose_question(self) -> None:
        """Choose among a tool's questions. A field of the task is nobody's answer."""
        columns = self._columns
        asked = [place for place in self._grid.questions or () if place in columns.unused()]
        in_given_words = [place for place in asked if self._share(place, self._words) > 0]
        named = [place for place in asked if headers.mentions_labels(columns.names[place])]
        chosen = in_given_words or named or asked
        if len(chosen) > 1:
            self._ask(chosen)
        elif chosen:
            columns.roles["label"] = chosen[0]
        elif own := columns.named("label", columns.unused()):
            columns.question = _(
                "{file}: nobody has answered these tasks, and the field {name} came with them. If "
                "people gave these labels, choose it with --label. If not, leave it out with "
                "--ignore.",
                file=self._grid.name,
                name=columns.names[own[0]],
            )

    def _take_named(self, role: str) -> None:
        named = self._columns.named(role, self._columns.unused())
        if getattr(self._options, role) is None and len(named) == 1:
            self._columns.roles[role] = named[0]

    def _find_annotators(self) -> None:
        columns, likely = self._columns, self._likely()
        likely = [i for i in likely if headers.may_name_a_person(columns.names[i])]
        titled = [
            place
            for place in columns.unused()
            if headers.names_an_annotator(columns.names[place])
            and (place in likely or not any(self._values[place]))
        ]
        are_titled = len(titled) > 1 and not set(titled).isdisjoint(likely)
        found = titled if are_titled else likely
        if len(found) < 2:
            return
        label = columns.roles.get("label")
        if not (are_titled or self._votes or label is None or self._settles(label, found)):
            if self._options.label is None:
                self._ask([label, *found])
            return
        for place in found:
            name = headers.annotator_name(columns.names[place])
            columns.annotators[place] = name if columns.has_header else f"annotator {name}"
        if not are_titled:
            message = _(
                "{file}: took each of the columns {names} as one annotator's labels. If that is "
                "wrong, choose with --annotator-column or --ignore.",
                file=self._grid.name,
                names=columns.listed(found),
            )
            columns.warnings.append(message)

    def _find_settled_label(self) -> None:
        """Find the final label that stands beside the annotators' columns."""
        columns, options = self._columns, self._options
        if "label" in columns.roles:
            columns.roles.setdefault("final", columns.roles.pop("label"))
        if "final" in columns.roles or "" in (options.label, options.final):
            return
        for place in self._likely() + self._named_like_a_settled_label():
            if not headers.may_be_settled(columns.names[place]):
                if options.annotator_columns:
                    continue
            elif self._settles(place, list(columns.annotators), share=1):
                columns.roles["final"], columns.question = place, None
                return
            elif self._says_whether_they_agree(place):
                continue
            columns.question = _(
                "{file}: is the column {name} the final label, or one more annotator's? Choose "
                "with --final or --annotator-column, or leave it out with --ignore.",
                file=self._grid.name,
                name=columns.names[place],
            )

    def _find_single_label(self) -> None:
        columns, names = self._columns, self._columns.names
        label, likely = columns.roles.get("label"), self._likely()
        if "final" in columns.roles:
            if "annotator" not in columns.roles or label is None:
                columns.roles["label"] = columns.roles.pop("final")
        elif label is not None:
            if rivals := [place for place in self._free() if self._rivals(place, label)]:
                self._ask([label, *rivals])
            elif others := [i for i in likely if self._labels(i) != self._labels(label)]:
                message = _(
                    "{file}: took the labels from {name}, and did not read {names}. If that is "
                    "wrong, choose with --label or --annotator-column.",
                    file=self._grid.name,
                    name=names[label],
                    names=columns.listed(others),
                )
                columns.warnings.append(message)
        elif len(likely) > 1:
            self._ask(likely)
        elif likely and (partner := self._empty_partner(likely[0])):
            columns.question = _(
                "{file}: are the labels in {name} final, or one annotator's beside the empty "
                "column {other}? Choose with --label, or give both with --annotator-column.",
                file=self._grid.name,
                name=names[likely[0]],
                other=names[partner],
            )
        elif likely:
            columns.roles["label"] = likely[0]
            message = _(
                "{file}: took column {name} as the label. If that is wrong, choose it with "
                "--label.",
                file=self._grid.name,
                name=names[likely[0]],
            )
            columns.warnings.append(message)
        elif "relation" not in columns.roles:
            self._explain_no_label()

    def _refuse_a_column_for_each_answer(self) -> None:
        """Refuse ticks under "yes" and "no", of which only the paraphrases would be read."""
        columns = self._columns
        if (label := columns.roles.get("label")) is None:
            return
        for place in columns.unused():
            rows = zip(self._values[label], self._values[place], strict=True)
            if headers.means_no(columns.names[place]) and any(no and not yes for yes, no in rows):
                columns.question = _(
                    "{file} has a column for each answer: {names}. Put the labels in one column, "
                    "with 1 for a paraphrase and 0 for any other pair.",
                    file=self._grid.name,
                    names=columns.listed([label, place]),
                )

    def _empty_partner(self, place: int) -> int | None:
        """Return the column beside this one that a second annotator may have yet to fill."""
        columns = self._columns
        if "annotator" in columns.roles or headers.mentions_labels(columns.names[place]):
            return None
        return next((i for i in (place + 1, place - 1) if i in columns.still_empty), None)

    def _explain_no_label(self) -> None:
        columns, names = self._columns, self._columns.names
        scores = [i for i in columns.named("score", columns.unused()) if self._share(i) == 1]
        # Sánh's own candidates have `wor`, and a model's score.
        if scores and "wor" not in names:
            columns.question = _(
                "{file}: the column {name} holds only 0 and 1. If people gave these labels, "
                "choose it with --label. If a model did, leave it out with --ignore.",
                file=self._grid.name,
                name=names[scores[0]],
            )
        elif opposite := [i for i in columns.unused() if self._is_the_opposite(i)]:
            columns.question = _(
                "{file}: in the column {name}, a yes seems to mean that the sentences differ. "
                "Choose it with --label and say what its values mean with --yes and --no, or leave "
                "it out with --ignore.",
                file=self._grid.name,
                name=names[opposite[0]],
            )
        elif few := [i for i in self._free() if self._has_few_values(i)]:
            message = _(
                "{file}: found no label column, so the pairs have no label. If one of {names} "
                "holds it, choose it with --label.",
                file=self._grid.name,
                names=columns.listed(few),
            )
            columns.warnings.append(message)

    def _ask(self, places: Sequence[int]) -> None:
        self._columns.question = _(
            "{file}: the labels could be in any of the columns {names}. Choose one with --label, "
            "or delete the others.",
            file=self._grid.name,
            names=self._columns.listed(places),
        )

    def _rivals(self, place: int, label: int) -> bool:
        """Say whether this column, and not the one called `label`, could hold the labels."""
        name = self._columns.names[place]
        if self._labels(place) == self._labels(label) or headers.names_a_flag(name):
            return False
        if "annotator" not in self._columns.roles:
            return self._holds_labels(place) and (
                headers.mentions_labels(name) or not any(self._values[label])
            )
        # Label Studio's CSV puts a task's old label beside each person's answer.
        kinds = [len(set(self._values[i]) - {""}) for i in (label, place)]
        is_answer = kinds == [1, 2] or (
            self._has_few_values(place) and self._varies_by_person(place)
        )
        return self._holds_labels(place) or (
            is_answer
            and "annotation_id" in self._columns.names
            and not self._varies_by_person(label)
        )

    def _varies_by_person(self, place: int) -> bool:
        first, second = (self._values[side] for side in self._columns.sentences or ())
        answers = defaultdict(set)
        for *pair, answer in zip(first, second, self._values[place], strict=True):
            answers[tuple(pair)].add(answer)
        return any(len(given - {""}) > 1 for given in answers.values())

    def _settles(self, place: int, annotators: Sequence[int], share: float = 2 / 3) -> bool:
        """Say whether the column follows the annotators in the rows where they agree."""
        rows = zip(self._labels(place), *map(self._labels, annotators), strict=True)
        agreed = [
            final in given
            for final, *given in rows
            if final is not None and len(set(given) - {None}) == 1
        ]
        return sum(agreed) >= share * len(agreed)

    def _says_whether_they_agree(self, place: int) -> bool:
        rows = zip(self._labels(place), *map(self._labels, self._columns.annotators), strict=True)
        return all(
            None in (flag, *given) or flag == (len(set(given)) == 1) for flag, *given in rows
        )

    def _named_like_a_settled_label(self) -> list[int]:
        names = self._columns.names
        free = (place for place in self._free() if not any(self._values[place]))
        return [place for place in free if headers.may_be_settled(names[place])]

    def _free(self) -> list[int]:
        """Return the unread columns whose names allow labels. A "score" in words is a label."""
        columns, unused = self._columns, self._columns.unused()
        scores = (i for i in columns.named("score", unused) if self._holds_labels(i))
        in_words = [i for i in scores if any(map(str.isalpha, self._values[i]))]
        return [i for i in unused if i in in_words or headers.may_hold_labels(columns.names[i])]

    def _likely(self) -> list[int]:
        has_label = "label" in self._columns.roles or "final" in self._columns.roles
        return [
            place
            for place in self._free()
            if self._holds_labels(place)
            and not (has_label and headers.names_a_flag(self._columns.names[place]))
        ]

    def _labels(self, place: int) -> list[int | None]:
        return [
            self._words.get(plain_name(cell[:80]), parse_label(cell) if is_label(cell) else None)
            for cell in self._values[place]
        ]

    def _share(self, place: int, words: dict[str, int] | None = None) -> float:
        """Return the share of the filled cells that are labels, or are among `words`."""
        cells = list(filter(None, self._values[place]))
        if words is None:
            return sum(label is not None for label in self._labels(place)) / (len(cells) or 1)
        return sum(plain_name(cell[:80]) in words for cell in cells) / (len(cells) or 1)

    def _holds_labels(self, place: int) -> bool:
        cells = list(filter(None, self._values[place]))
        counts_rows = len(set(cells)) == len(cells) > 2 and all(map(str.isdecimal, cells))
        meant = sum(stands_for_a_label(c) or plain_name(c[:80]) in self._words for c in cells)
        # A column of nothing but errors, or of "Khác", is some other formula or category.
        is_telling = self._share(place) > 0 or len(set(cells)) > 1
        return 2 * meant > len(cells) and is_telling and not counts_rows

    def _is_the_opposite(self, place: int) -> bool:
        return headers.means_no(self._columns.names[place]) and self._holds_labels(place)

    def _is_yes_or_no(self, place: int) -> bool:
        return self._holds_labels(place) and not self._share(place, {"same": 1, "different": 0})

    def _holds_tags(self, place: int) -> bool:
        return all(parse_tags(cell) is not None for cell in self._values[place])

    def _has_few_values(self, place: int) -> bool:
        return 0 < len(set(self._values[place]) - {""}) <= _FEW_VALUES
