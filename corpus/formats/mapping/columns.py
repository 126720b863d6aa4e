"""Which row of a table is its header, and which column holds what."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from corpus.errors import UserError
from corpus.formats import headers
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.values import is_label, plain_name
from corpus.language import _
from corpus.text.spelling import display_text

# How many rows are looked at.
SAMPLE_ROWS = 500


@dataclass
class Columns:
    names: list[str]
    has_header: bool
    # How many of the sampled rows lie above the data.
    skip: int
    sentences: tuple[int, int] | None = None
    roles: dict[str, int] = field(default_factory=dict)
    annotators: dict[int, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def unused(self) -> list[int]:
        used = {*(self.sentences or ()), *self.roles.values(), *self.annotators}
        return [index for index in range(len(self.names)) if index not in used]


def find_columns(
    grid: Grid, sample: Sequence[Cells], options: ReadOptions, *, votes: bool = False
) -> Columns:
    """`sentences` stays None where the table does not show them. `votes`: expect annotators."""
    columns = _find_header(grid, sample, options)
    width = len(columns.names)
    body = [row + [""] * (width - len(row)) for row in sample[columns.skip :]]
    values = [[row[i].strip() for row in body if row[i].strip()] for i in range(width)]
    _find_sentences(grid, columns, values, options)
    for role in ("label", "annotator", "group"):
        if chosen := getattr(options, role):
            columns.roles[role] = _index(grid, columns, chosen)
    for chosen in options.annotator_columns:
        index = _index(grid, columns, chosen)
        columns.annotators[index] = headers.annotator_name(columns.names[index])
    for role in ("label", "annotator", "group", "split", "origin"):
        named = [i for i in headers.columns_named(role, columns.names) if i in columns.unused()]
        # An empty option says that the table has no such column.
        if len(named) == 1 and getattr(options, role, None) is None:
            columns.roles[role] = named[0]
    if columns.sentences:
        _find_labels(grid, columns, values, options, votes=votes)
    return columns


def _find_header(grid: Grid, sample: Sequence[Cells], options: ReadOptions) -> Columns:
    if grid.header is not None:
        return Columns([display_text(name) for name in grid.header], True, 0)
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
    names = [display_text(name) for name in sample[found]]
    return Columns([name or str(i + 1) for i, name in enumerate(names)], True, found + 1)


def _looks_like_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Short words without a label among them, above labels or long sentences."""
    if any(is_label(cell) or len(cell.split()) > 4 for cell in row):
        return False
    if any(cell.strip().endswith((".", "!")) for cell in row):
        return False
    return any(is_label(cell) or len(cell.split()) > 4 for other in below for cell in other)


def _index(grid: Grid, columns: Columns, chosen: str) -> int:
    if chosen.isdecimal() and 1 <= int(chosen[:9]) <= len(columns.names):
        return int(chosen) - 1
    for spell in (display_text, plain_name):
        for index, name in enumerate(columns.names):
            if spell(name) == spell(chosen):
                return index
    raise UserError(
        _(
            "{file} has no column {name}. Its columns are: {names}.",
            file=grid.name,
            name=chosen,
            names=listed(columns.names),
        )
    )


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:30])


def _find_sentences(
    grid: Grid, columns: Columns, values: list[list[str]], options: ReadOptions
) -> None:
    named = headers.sentence_columns(columns.names)
    prose = [i for i, cells in enumerate(values) if _is_prose(cells)]
    guess = named or (prose if len(prose) == 2 else (None, None))
    first = _index(grid, columns, options.sentence1) if options.sentence1 else guess[0]
    second = _index(grid, columns, options.sentence2) if options.sentence2 else guess[1]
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


def _is_prose(cells: list[str]) -> bool:
    wordy = sum(len(c.replace("_", " ").split()) > 2 and not is_label(c) for c in cells)
    return 2 * wordy > len(cells)


def _find_labels(
    grid: Grid, columns: Columns, values: list[list[str]], options: ReadOptions, *, votes: bool
) -> None:
    spelled = {plain_name(value) for value in options.yes + options.no}

    def holds_labels(index: int) -> bool:
        known = sum(is_label(c) or plain_name(c) in spelled for c in values[index][:SAMPLE_ROWS])
        counts_rows = len(values[index]) > 2 and len(set(values[index])) == len(values[index])
        all_digits = all(cell.isdecimal() for cell in values[index])
        return 2 * known > len(values[index]) and not (counts_rows and all_digits)

    free = [i for i in columns.unused() if headers.may_hold_labels(columns.names[i])]
    likely = [i for i in free if holds_labels(i)]
    if "annotator" not in columns.roles and not columns.annotators and options.annotator != "":
        prefixed = [i for i in likely if headers.names_an_annotator(columns.names[i])]
        if len(prefixed) > 1:
            likely = prefixed
        if len(likely) > 1 and (votes or likely == prefixed or "label" not in columns.roles):
            for index in likely:
                name = headers.annotator_name(columns.names[index])
                columns.annotators[index] = name if columns.has_header else f"annotator {name}"
            if likely != prefixed:
                columns.warnings.append(
                    _(
                        "{file}: took each of the columns {names} as one annotator's labels. "
                        "If that is wrong, choose with --label or --annotator-column.",
                        file=grid.name,
                        names=listed([columns.names[i] for i in likely]),
                    )
                )
    if "label" in columns.roles or columns.annotators or options.label is not None:
        return
    if len(likely) == 1:
        columns.roles["label"] = likely[0]
        columns.warnings.append(
            _(
                "{file}: took column {name} as the label. If that is wrong, choose it with "
                "--label.",
                file=grid.name,
                name=columns.names[likely[0]],
            )
        )
    elif filled := [columns.names[i] for i in free if 0 < len(set(values[i])) <= 6]:
        columns.warnings.append(
            _(
                "{file}: found no label column, so the pairs have no label. If one of {names} "
                "holds it, choose it with --label.",
                file=grid.name,
                names=listed(filled),
            )
        )
