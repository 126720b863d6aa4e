"""Writing an export. It appears whole, or not at all."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from corpus.accounts.people import Person
from corpus.errors import UserError
from corpus.exports.downloads import download_folder, list_labelled_pairs, zipped
from corpus.exports.selection import Selection
from corpus.exports.spool import spooled
from corpus.exports.tables import candidate_table, labelled_table, vote_table
from corpus.exports.warnings import SPLITS, class_sizes, definition_warnings, split_warnings
from corpus.formats.grid import Table, Value
from corpus.formats.registry import FORMATS, Format, format_to_write
from corpus.labelling.blindness import Disclosure
from corpus.language import _
from corpus.pairs.folds import Grouping
from corpus.records import TRAINING_ONLY
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file, atomic_folder

Content = Literal["pairs", "candidates", "labels", "folds", "splits"]
FormatName = Annotated[str, Field(pattern=f"^({'|'.join(FORMATS)})$")]
_FIXED_LAYOUTS = ("vnpara", "mrpc")


class ExportOptions(BaseModel):
    content: Content = "pairs"
    # By default as the file's name ends.
    format: FormatName | None = None
    selection: Selection = Selection()
    folds: int = Field(default=5, ge=2, le=100)
    grouping: Grouping = "topic"
    # Notes are free text, and may name people.
    notes: bool = False

    @model_validator(mode="after")
    def _check_options_fit(self) -> Self:
        if self.notes and self.content != "labels":
            raise UserError(_("Notes go only into the export of each annotator's labels."))
        if self.content == "labels" and self.format in _FIXED_LAYOUTS:
            raise UserError(_("That layout has no place for annotators. Choose another format."))
        if self.selection.paragraphs and self.format in _FIXED_LAYOUTS:
            raise UserError(_("That layout has no place for paragraphs. Choose another format."))
        return self

    @property
    def chosen_format(self) -> Format:
        return FORMATS[self.format or "tsv"]


@dataclass(slots=True)
class Exported:
    path: str
    written: int = 0
    # The rows of each file, where there are several.
    files: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # The token and the file name of an export that waits to be downloaded.
    download: str | None = None
    name: str | None = None
    # Pairs kept from someone who may still be given them to label.
    left_out: int = 0


def write_export(
    workspace: Workspace, options: ExportOptions, out: Path | None, viewer: Person | None
) -> Exported:
    """Write to `out` or, without it, as one file in the workspace that is kept for a day."""
    disclosure, selection = Disclosure(workspace, viewer), options.selection
    if options.content == "candidates":
        table = candidate_table(workspace, selection)
    elif options.content == "labels":
        table = vote_table(workspace, selection, notes=options.notes)
    else:
        table = labelled_table(workspace, selection)
    if "label" in table.columns:
        table = Table(table.columns, disclosure.rows(table.rows))
    if out:
        result = _write(workspace, options, table, out)
    else:
        result = _write_download(workspace, options, table)
    if "label_source" in table.columns:
        result.warnings += definition_warnings(workspace, selection)
    result.warnings += disclosure.warnings()
    return replace(result, left_out=disclosure.left_out)


def _write_download(workspace: Workspace, options: ExportOptions, table: Table) -> Exported:
    options = options.model_copy(update={"format": options.format or "tsv"})
    suffix = "" if options.content in ("folds", "splits") else options.chosen_format.suffix
    pair_ids: set[Any] = set()

    def noted() -> Iterator[Sequence[Value]]:
        for row in table.rows:
            pair_ids.add(row[0])
            yield row

    with download_folder(workspace) as folder:
        path = out = folder / f"{options.content}{suffix}"
        rows = noted() if "label" in table.columns else table.rows
        exported = _write(workspace, options, Table(table.columns, rows), out)
        if out.is_dir():
            path = zipped(out, folder)
            shutil.rmtree(out)
        list_labelled_pairs(path, pair_ids)
    return replace(exported, path=str(path), download=folder.name, name=path.name)


def _write(workspace: Workspace, options: ExportOptions, table: Table, out: Path) -> Exported:
    if options.content == "folds":
        return _write_folds(options, table, out)
    if options.content == "splits":
        return _write_splits(workspace, options, table, out)
    chosen = format_to_write(out, options.format)
    with atomic_file(out) if chosen.suffix else atomic_folder(out) as draft:
        result = Exported(str(out), write_table(chosen, draft, table))
    if not result.written:
        result.warnings.append(_("Nothing matches, so the file has no rows."))
    return result


def _write_folds(options: ExportOptions, table: Table, out: Path) -> Exported:
    with spooled(table, out) as spool:
        fold_of, warnings = spool.folds(
            folds=options.folds, seed=options.selection.seed, grouping=options.grouping
        )

        def part(fold: int, *, tested: bool) -> Table:
            def keep(row: Any) -> bool:
                inside = fold_of(row) == fold
                return inside and row.origin not in TRAINING_ONLY if tested else not inside

            return spool.table("train", "dev", keep=keep)

        parts = {"heldout": spool.table("test")}
        for fold, name in product(range(options.folds), ("train", "test")):
            parts[f"fold{fold + 1}/{name}"] = part(fold, tested=name == "test")
        files = _write_parts(out, parts, options.chosen_format, replacing="fold[0-9]*")
        return Exported(str(out), sum(1 for _row in spool), files, warnings)


def _write_splits(
    workspace: Workspace, options: ExportOptions, table: Table, out: Path
) -> Exported:
    with spooled(table, out) as spool:
        files = _write_parts(out, {one: spool.table(one) for one in SPLITS}, options.chosen_format)
        warnings = split_warnings(workspace, options.selection, class_sizes(spool))
    return Exported(str(out), sum(files.values()), files, list(warnings.values()))


def write_table(chosen: Format, path: Path, table: Table) -> int:
    """Write the table in a format, and return the number of its rows."""
    written = 0

    def counted() -> Iterator[Sequence[Value]]:
        nonlocal written
        for written, row in enumerate(table.rows, 1):  # noqa: B007
            yield row

    chosen.write(path, Table(table.columns, counted()))
    return written


def _write_parts(
    out: Path, parts: dict[str, Table], chosen: Format, *, replacing: str | None = None
) -> dict[str, int]:
    files = {}
    with atomic_folder(out, replacing=replacing) as draft:
        for stem, table in parts.items():
            path = draft / f"{stem}{chosen.suffix}"
            path.parent.mkdir(exist_ok=True)
            files[f"{stem}{chosen.suffix}"] = write_table(chosen, path, table)
    return files
