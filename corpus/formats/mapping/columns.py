"""Which row of a table is its header, and which column holds what."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from corpus.errors import UserError
from corpus.formats import headers
from corpus.formats.grid import Cells, Grid, ListCell, ReadOptions
from corpus.formats.tools import argilla, potato
from corpus.formats.tools.questions import split_pair
from corpus.formats.values import exact_name, is_label, plain_name
from corpus.language import _
from vietnamese.spelling import display_text

CHOSEN_ROLES = ("label", "final", "relation", "tags", "annotator", "group", "split")


@dataclass
class Columns:
    """A table's column names, and what each column is used as."""

    names: list[str]
    has_header: bool
    # How many of the sampled rows lie above the data.
    skip: int
    sentences: tuple[int, int] | None = None
    roles: dict[str, int] = field(default_factory=dict)
    # The columns that each hold one person's labels, with that person's name.
    annotators: dict[int, str] = field(default_factory=dict)
    ignored: set[int] = field(default_factory=set)
    # Those that could hold labels, but are empty in the sampled rows.
    still_empty: set[int] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    # What the user must say before the table can be read.
    question: str | None = None

    def uses(self) -> dict[int, str]:
        """Return what each column that is read is used as, by its place."""
        uses = {place: role for role, place in self.roles.items()}
        uses |= dict.fromkeys(self.annotators, "annotator_column")
        return uses | dict(zip(self.sentences or (), ("sentence1", "sentence2"), strict=False))

    def unused(self) -> list[int]:
        taken = {*self.uses(), *self.ignored}
        return [place for place in range(len(self.names)) if place not in taken]

    def named(self, role: str, among: Sequence[int]) -> list[int]:
        """Return those of these columns that have the best name for the role."""
        return [among[i] for i in headers.columns_named(role, [self.names[i] for i in among])]

    def listed(self, places: Sequence[int] | None = None) -> str:
        names = self.names if places is None else [self.names[place] for place in places]
        return ", ".join(name[:40] for name in names[:30])


def find_columns(grid: Grid, sample: Sequence[Cells], options: ReadOptions) -> Columns:
    """Find the header and the sentences, and follow the user's choices. Labels come later."""
    columns = _find_header(grid, sample, options)
    columns.ignored = {_place(grid, columns, chosen) for chosen in options.ignore}
    for role in CHOSEN_ROLES:
        if chosen := getattr(options, role):
            columns.roles[role] = _place(grid, columns, chosen)
    for chosen in options.annotator_columns:
        place = _place(grid, columns, chosen)
        columns.annotators[place] = headers.annotator_name(columns.names[place])
    values = column_values(columns, [list(map(_one_item, row)) for row in sample[columns.skip :]])
    _find_sentences(grid, columns, values, options)
    if columns.sentences is None:
        columns.question = _why_no_sentences(grid, columns, sample[0])
    for role in ("annotator", "group", "split", "origin", "definition"):
        named = columns.named(role, columns.unused())
        if len(named) == 1 and (role not in CHOSEN_ROLES or getattr(options, role) is None):
            columns.roles[role] = named[0]
    if grid.tool == argilla.NAME and "status" in columns.names:
        columns.roles["status"] = columns.names.index("status")
    is_a_form = columns.named("time_of_answer", columns.unused()[:3])
    if is_a_form and options.annotator is None and not options.annotator_name:
        for place in columns.named("respondent", columns.unused())[:1]:
            columns.roles.setdefault("annotator", place)
    # Only beside an origin, as in Sánh's own exports, do these say where a pair comes from.
    if "origin" in columns.roles and {"id", "parent"} <= set(columns.names):
        for place in columns.unused():
            if columns.names[place] in ("id", "parent", "kind", "corpus"):
                columns.roles[columns.names[place]] = place
    return columns


def column_values(columns: Columns, rows: Sequence[Cells]) -> list[list[str]]:
    """Return each column's cells. Rows that are too short get empty ones."""
    places = range(len(columns.names))
    return [[row[place].strip() if place < len(row) else "" for row in rows] for place in places]


def _find_header(grid: Grid, sample: Sequence[Cells], options: ReadOptions) -> Columns:
    if grid.header is not None:
        return Columns([_printable(name) for name in grid.header], True, 0)
    top = sample[: headers.TITLE_ROWS]
    chosen = {
        plain_name(n) for n in (options.sentence1, options.sentence2) if n and not n.isdigit()
    }
    start = next((i for i, row in enumerate(top) if sum(map(bool, row)) > 1), 0)
    found = None
    if options.header is not False:
        for number, row in enumerate(top):
            if headers.sentence_columns(row) or (chosen and chosen <= set(map(plain_name, row))):
                found = number
                break
        else:
            if options.header or (top and _looks_like_header(top[start], sample[start + 1 :])):
                found = start
    if found is None:
        width = max(map(len, sample), default=0)
        return Columns([str(number + 1) for number in range(width)], False, 0)
    titles = sample[found]
    if found + 1 < len(sample) and (both := _two_row_header(titles, sample[found + 1])):
        titles, found = both, found + 1
    names = map(_printable, titles)
    return Columns([name or str(i + 1) for i, name in enumerate(names)], True, found + 1)


def _two_row_header(upper: Cells, lower: Cells) -> Cells | None:
    """Return the names in a header whose merged cell, such as "Nhãn", spans others below it."""
    places = headers.sentence_columns(upper)
    both = list(zip_longest(upper, lower, fillvalue=""))
    if not places or any(both[place][1] not in ("", upper[place]) for place in places):
        return None
    if any(map(is_label, lower)) or not any(below and not above for above, below in both):
        return None
    return [below or above for above, below in both]


def _printable(name: str) -> str:
    return display_text(name[:200].encode(errors="replace").decode())


def _looks_like_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Say whether it is short words without a label among them, above labels or sentences."""
    if any(is_label(cell) or len(cell.split()) > 4 for cell in row):
        return False
    if any(cell.strip().endswith((".", "!")) for cell in row):
        return False
    return any(is_label(cell) or len(cell.split()) > 4 for other in below for cell in other)


def _place(grid: Grid, columns: Columns, chosen: str) -> int:
    if chosen.isdecimal() and 1 <= int(chosen[:9]) <= len(columns.names):
        return int(chosen) - 1
    for spell in (display_text, exact_name, plain_name):
        for place, name in enumerate(columns.names):
            if spell(name) == spell(chosen):
                return place
    raise UserError(
        _(
            "{file} has no column {name}. Its columns are: {names}.",
            file=grid.name,
            name=chosen,
            names=columns.listed(),
        )
    )


def _find_sentences(
    grid: Grid, columns: Columns, values: list[list[str]], options: ReadOptions
) -> None:
    free = columns.unused()
    named = headers.sentence_columns([n if i in free else "" for i, n in enumerate(columns.names)])
    prose = [place for place in free if _is_prose(values[place])]
    guess = named or (prose if len(prose) == 2 else (None, None))
    first = _place(grid, columns, options.sentence1) if options.sentence1 else guess[0]
    second = _place(grid, columns, options.sentence2) if options.sentence2 else guess[1]
    if first == second and options.sentence1 and options.sentence2:
        raise UserError(_("Both sentences are taken from one column. Choose two columns."))
    if first is None or second is None or first == second:
        return
    if not named and not (options.sentence1 and options.sentence2):
        # Beside a column plainly called sentence1, any other name is not its partner.
        if any(headers.names_a_sentence(name) for name in columns.names):
            return
        columns.warnings.append(
            _(
                "{file}: took columns {first} and {second} as the sentences. If that is wrong, "
                "choose them with --sentence1 and --sentence2.",
                file=grid.name,
                first=columns.names[first],
                second=columns.names[second],
            )
        )
    columns.sentences = first, second


def _one_item(cell: str) -> str:
    """Return a list's first item, which tells whether it lists sentences, or else the cell."""
    if not isinstance(cell, ListCell):
        return cell
    return next((item for item in cell.items if not item.startswith("[")), "")


def _is_prose(cells: list[str]) -> bool:
    wordy = sum(len(c.replace("_", " ").split()) > 2 and not is_label(c) for c in cells)
    return 2 * wordy > sum(map(bool, cells))


def _why_no_sentences(grid: Grid, columns: Columns, first_row: Cells) -> str:
    if grid.tool == potato.NAME:
        return _(
            "{file} has no sentences, since Potato names each pair only by its id. Put Potato's "
            "data file in one folder with it, and give that folder, or both files.",
            file=grid.name,
        )
    titles = grid.header or first_row
    if sum(bool(split_pair(title)) or len(title.split()) > 9 for title in titles) > 1 and (
        not any(map(is_label, titles)) and len(titles) > 2
    ):
        return _(
            "{file} seems to have a column for each pair and a row for each person, as Google "
            "Forms saves its answers. Turn it round, so that each pair has a row (in Excel: Paste "
            "Special, Transpose), and put the two sentences in columns called sentence1 and "
            "sentence2. Each person's answers are then a column under their name.",
            file=grid.name,
        )
    return _(
        "Cannot tell which columns of {file} hold the two sentences. Call them sentence1 and "
        "sentence2, or choose with --sentence1 and --sentence2 from: {names}.",
        file=grid.name,
        names=columns.listed(),
    )
