"""Excel workbooks. What is written as text stays text, even if it starts like a formula."""

import io
import re
import traceback
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from corpus.errors import UserError
from corpus.formats.grid import Grid, ReadOptions, Rows, Table, cell_text
from corpus.formats.headers import TITLE_ROWS, sentence_columns
from corpus.formats.limits import MAX_WORKBOOK_CELLS, check_size, check_unpacked_size
from corpus.formats.tools.records import grid_of_table
from corpus.formats.values import parse_split, plain_name
from corpus.language import _

MAX_SHEET_ROWS = 1_048_576
_FILLED_CELL = re.compile(rb'<(?:\w{1,9}:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ERROR_CELL = re.compile(rb' t="e"(?=[^<>]{0,200}>)')


def read(path: Path, options: ReadOptions) -> list[Grid]:
    sheets = _sheets(path)
    if options.sheet:
        chosen = [name for name in sheets if plain_name(name) == plain_name(options.sheet)]
        chosen = [options.sheet] if options.sheet in sheets else chosen[:1]
    else:
        chosen = [
            name
            for name, rows in sheets.items()
            if any(sentence_columns(list(map(cell_text, row))) for row in rows[:TITLE_ROWS])
        ] or [name for name, rows in sheets.items() if rows and len(rows[0]) > 1]
        chosen = chosen or list(sheets)[:1]
    if not chosen or (len(chosen) > 1 and not all(map(parse_split, chosen))):
        raise UserError(
            _(
                "Say which sheet of {file} to read, with --sheet: {sheets}.",
                file=path.name,
                sheets=", ".join(chosen or sheets),
            )
        )
    return [
        _grid(
            f"{path.name} ({name})" if len(sheets) > 1 else path.name,
            name if len(chosen) > 1 else path.stem,
            sheets[name],
        )
        for name in chosen
    ]


def _grid(name: str, title: str, values: list[list[object]]) -> Grid:
    def rows() -> Rows:
        return ((number, list(map(cell_text, row))) for number, row in enumerate(values, 1))

    top = [cells for _number, cells in islice(rows(), TITLE_ROWS) if any(cells)]
    return grid_of_table(Grid(name, rows(), "row", title=title, size=len(values)), top, rows)


def _sheets(path: Path) -> dict[str, list[list[object]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    check_size(path)
    try:
        _check_extent(path)
        with _with_errors_as_text(path) as file, CalamineWorkbook.from_filelike(file) as workbook:
            return {
                sheet.name: _values(workbook.get_sheet_by_name(sheet.name))
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        raise UserError(
            _(
                "{file} is not a readable xlsx workbook. Open it in Excel and save it again as "
                "xlsx, without a password.",
                file=path.name,
            )
        ) from error


def _values(sheet: Any) -> list[list[object]]:
    """Return the rows. A cell that is merged down several rows belongs to each of them."""
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False)
    # Merged cells cannot overlap, so no column is walked twice.
    reached: dict[int, int] = {}
    for (top, left), (bottom, _right) in sorted(sheet.merged_cell_ranges or ()):
        if reached.get(left, -1) < top < len(rows) and left < len(rows[top]):
            reached[left] = bottom
            for row in rows[top + 1 : bottom + 1]:
                if any(cell != "" for cell in row):
                    row[left] = rows[top][left]
    return rows


def _with_errors_as_text(path: Path) -> IO[bytes]:
    """Open the workbook, with #REF! and its kin marked as text: the reader would blank them."""
    with zipfile.ZipFile(path) as archive:
        if not any(_ERROR_CELL.search(archive.read(part)) for part in archive.infolist()):
            return path.open("rb")
        mended = io.BytesIO()
        with zipfile.ZipFile(mended, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for name in archive.namelist():
                copy.writestr(name, _ERROR_CELL.sub(b' t="str"', archive.read(name)))
    mended.seek(0)
    return mended


def _check_extent(path: Path) -> None:
    """Refuse a far-off cell: the reader makes room for every cell up to the farthest one."""
    cells = 0
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(path, sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            letters, rows = {b"A"}, 0
            for match in _FILLED_CELL.finditer(archive.read(part)):
                letters.add(match[1])
                rows = max(rows, int(match[2]))
            last = max(letters, key=lambda name: (len(name), name))
            cells += rows * sum(26**i * (letter - 64) for i, letter in enumerate(last[::-1]))
            if cells > MAX_WORKBOOK_CELLS:
                raise UserError(
                    _(
                        "{file} reaches cell {cell}, past the limit of {limit:,} cells. Delete "
                        "stray cells far from the table, or save the table as CSV UTF-8.",
                        file=path.name,
                        cell=f"{last.decode()}{rows}",
                        limit=MAX_WORKBOOK_CELLS,
                    )
                )


def write(path: Path, table: Table) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Packed in memory, because a zip file that a full disk cuts short cannot be closed quietly.
    packed = io.BytesIO()
    with TemporaryDirectory(prefix="sanh-", ignore_cleanup_errors=True) as folder:
        workbook = Workbook(packed, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        _fill(workbook, table)
        try:
            workbook.close()
        except FileCreateError as error:
            # Let go of its unfinished zip now, which would complain if it outlived `packed`.
            traceback.clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
    path.write_bytes(packed.getbuffer())


def _fill(workbook: Any, table: Table) -> None:
    sheet = workbook.add_worksheet("pairs")
    # The text format keeps a cell from becoming a formula when somebody edits it.
    text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
    bold = workbook.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(table.columns):
        sheet.set_column(column, column, 70 if name.startswith("sentence") else 14)
        sheet.write_string(0, column, name, bold)
    for number, row in enumerate(table.rows, 1):
        if number == MAX_SHEET_ROWS:
            raise UserError(_("There are more pairs than a sheet has rows. Export TSV."))
        for column, value in enumerate(row):
            if isinstance(value, int | float):
                sheet.write_number(number, column, value)
            elif value and value.startswith("<r>") and value.endswith("</r>"):
                # XlsxWriter takes such a string for its own markup, unless it comes in parts.
                sheet.write_rich_string(number, column, "<", "r", value[2:], text)
            elif value:
                sheet.write_string(number, column, value, text)
