"""Writing an export. It appears whole, or not at all."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from corpus.errors import UserError
from corpus.exports.downloads import download_folder, zipped
from corpus.exports.selection import Selection
from corpus.exports.spool import spooled
from corpus.exports.tables import candidate_table, labelled_table, vote_table
from corpus.formats.grid import Table, Value
from corpus.formats.registry import FORMATS, Format, format_to_write
from corpus.language import _
from corpus.pairs.folds import Grouping
from corpus.records import TRAINING_ONLY
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file, atomic_folder

Content = Literal["pairs", "candidates", "labels", "folds", "splits"]
FormatName = Annotated[str, Field(pattern=f"^({'|'.join(FORMATS)})$")]
TABLES = {"pairs": labelled_table, "candidates": candidate_table, "labels": vote_table}
SPLITS = ("train", "dev", "test")


class ExportOptions(BaseModel):
    content: Content = "pairs"
    # By default as the file's name ends.
    format: FormatName | None = None
    selection: Selection = Selection()
    folds: int = Field(default=5, ge=2, le=100)
    grouping: Grouping = "topic"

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


def write_export(workspace: Workspace, options: ExportOptions, out: Path) -> Exported:
    write = {"folds": _write_folds, "splits": _write_splits}.get(options.content, _write_one)
    return write(workspace, options, out)


def prepare_download(workspace: Workspace, options: ExportOptions) -> Exported:
    """Write the export as one file in the workspace, where it is kept for a day."""
    options = options.model_copy(update={"format": options.format or "tsv"})
    suffix = options.chosen_format.suffix if options.content in TABLES else ""
    with download_folder(workspace) as folder:
        path = out = folder / f"{options.content}{suffix}"
        exported = write_export(workspace, options, out)
        if out.is_dir():
            path = zipped(out, folder)
            shutil.rmtree(out)
    return replace(exported, path=str(path), download=folder.name, name=path.name)


def _write_one(workspace: Workspace, options: ExportOptions, out: Path) -> Exported:
    chosen = format_to_write(out, options.format)
    if options.content == "labels" and options.format in ("vnpara", "mrpc"):
        raise UserError(_("That layout has no place for annotators. Choose another format."))
    table = TABLES[options.content](workspace, options.selection)
    with atomic_file(out) if chosen.suffix else atomic_folder(out) as draft:
        result = Exported(str(out), write_table(chosen, draft, table))
    if not result.written:
        result.warnings.append(_("Nothing matches, so the file has no rows."))
    return result


def _write_folds(workspace: Workspace, options: ExportOptions, out: Path) -> Exported:
    with spooled(workspace, options.selection) as spool:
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


def _write_splits(workspace: Workspace, options: ExportOptions, out: Path) -> Exported:
    with spooled(workspace, options.selection) as spool:
        files = _write_parts(out, {one: spool.table(one) for one in SPLITS}, options.chosen_format)
    sizes = dict(zip(SPLITS, files.values(), strict=True))
    return Exported(str(out), sum(files.values()), files, split_warnings(sizes))


def split_warnings(sizes: dict[str, int]) -> list[str]:
    if min(sizes.values()) >= 0.02 * sum(sizes.values()):
        return []
    warning = _(
        "The splits are lopsided (train {train}, dev {dev}, test {test}), because each group "
        "stays in one split. Label pairs on more topics, or export folds with --grouping sentence.",
        **sizes,
    )
    return [warning]


def write_table(chosen: Format, path: Path, table: Table) -> int:
    """Returns the number of rows."""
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
