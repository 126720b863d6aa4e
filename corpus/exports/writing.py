"""Writing an export. It appears whole, or not at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from corpus.errors import UserError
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

TableName = Literal["pairs", "candidates", "labels"]
Content = Literal[TableName, "folds", "splits"]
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
    def is_folder(self) -> bool:
        return self.content not in TABLES


@dataclass(slots=True)
class Exported:
    path: str
    written: int = 0
    # The rows of each file, where there are several.
    files: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def export(workspace: Workspace, options: ExportOptions, out: Path) -> Exported:
    selection, name = options.selection, options.format
    if options.content == "folds":
        return export_folds(
            workspace,
            out,
            selection=selection,
            format_name=name or "tsv",
            folds=options.folds,
            grouping=options.grouping,
        )
    if options.content == "splits":
        return export_splits(workspace, out, selection=selection, format_name=name or "tsv")
    return export_table(workspace, options.content, out, selection=selection, format_name=name)


def export_table(
    workspace: Workspace,
    name: TableName,
    out: Path,
    *,
    selection: Selection,
    format_name: str | None = None,
) -> Exported:
    chosen = format_to_write(out, format_name)
    if name == "labels" and format_name in ("vnpara", "mrpc"):
        raise UserError(_("That layout has no place for annotators. Choose another format."))
    table = TABLES[name](workspace, selection)
    with atomic_file(out) if chosen.suffix else atomic_folder(out) as draft:
        result = Exported(str(out), write_table(chosen, draft, table))
    if not result.written:
        result.warnings.append(_("Nothing matches, so the file has no rows."))
    return result


def export_folds(
    workspace: Workspace,
    out: Path,
    *,
    selection: Selection,
    format_name: str = "tsv",
    folds: int = 5,
    grouping: Grouping = "topic",
) -> Exported:
    with spooled(workspace, selection) as spool:
        fold_of, warnings = spool.folds(folds=folds, seed=selection.seed, grouping=grouping)

        def part(fold: int, *, tested: bool) -> Callable[[Any], bool]:
            return lambda row: (
                row.split != "test"
                and (fold_of(row) == fold) == tested
                and not (tested and row.origin in TRAINING_ONLY)
            )

        parts = {"heldout": spool.table(lambda row: row.split == "test")}
        for fold in range(folds):
            parts[f"fold{fold + 1}/train"] = spool.table(part(fold, tested=False))
            parts[f"fold{fold + 1}/test"] = spool.table(part(fold, tested=True))
        files = _write_parts(out, parts, FORMATS[format_name], replacing="fold[0-9]*")
        return Exported(str(out), sum(1 for _row in spool), files, warnings)


def export_splits(
    workspace: Workspace, out: Path, *, selection: Selection, format_name: str = "tsv"
) -> Exported:
    with spooled(workspace, selection) as spool:
        parts = {split: spool.table(in_split(split)) for split in SPLITS}
        files = _write_parts(out, parts, FORMATS[format_name])
    sizes = dict(zip(SPLITS, files.values(), strict=True))
    return Exported(str(out), sum(files.values()), files, split_warnings(sizes))


def in_split(split: str) -> Callable[[Any], bool]:
    return lambda row: bool(row.split == split)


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
