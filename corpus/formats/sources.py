"""The tables at a path: one file, vnPara's three, a folder of folds or splits, or a zip."""

import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.errors import NotFound, UserError
from corpus.formats.files import vnpara
from corpus.formats.grid import Grid, ReadOptions
from corpus.formats.limits import check_size, check_unpacked_size
from corpus.formats.registry import FORMATS, format_of
from corpus.formats.tools import doccano, potato
from corpus.formats.values import parse_split
from corpus.language import _
from corpus.records import Split

MAX_FILES = 1_000
_NOT_DATA = re.compile(r"[._~].*|(readme|licen[cs]e|manifest|citation|sha256sums)(\..*)?", re.I)


@contextmanager
def grids_at(path: Path, options: ReadOptions) -> Iterator[list[Grid]]:
    """Give the tables at a path. Their files are open until the block ends."""
    with unpacked(path) as place, ExitStack() as stack:
        grids = _in_folder(place, options) if place.is_dir() else _in_file(place, options)
        # Before a zip's folder is removed, since Windows cannot delete an open file.
        for grid in grids:
            if isinstance(grid.rows, Generator):
                stack.callback(grid.rows.close)
        yield grids


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Give the file, or the folder that holds the tables, which may be inside a zip or a folder."""
    if not path.exists():
        raise NotFound(_("There is no file or folder {path}. Check the name.", path=path))
    is_archive = path.is_file() and path.suffix.lower() == ".zip"
    try:
        with _extracted(path) if is_archive else nullcontext(path) as place:
            yield _innermost(place) if place.is_dir() else place
    except OSError as error:
        raise UserError(
            _(
                "Cannot read {path}: {cause}. Close it if another program has it open.",
                path=path,
                cause=error.strerror or error,
            )
        ) from error


def _innermost(folder: Path) -> Path:
    """Go into a release's `data`, or into the only folder, as zipping a folder leaves one."""
    if _is_vnpara(folder) or fold_parts(folder):
        return folder
    if (folder / "data").is_dir():
        return _innermost(folder / "data")
    entries = _entries(folder)
    if len(entries) == 1 and not _parts(entries) and not entries[0].is_symlink():
        return _innermost(entries[0])
    return folder


def _is_vnpara(folder: Path) -> bool:
    return bool({"sentence1", "sentence2"} & set(vnpara.files_in(folder)))


def _parts(entries: list[Path]) -> list[Path]:
    return [entry for entry in entries if entry.is_file() or _split_in(entry.name)]


def fold_parts(folder: Path) -> list[tuple[Path, Path]]:
    """Return the training and the test part of each fold, in order. Empty if these are no folds."""
    numbered = [
        (int(match[1]), entry)
        for entry in (folder.iterdir() if folder.is_dir() else ())
        if entry.is_dir() and (match := re.fullmatch(r"fold[ _-]?(\d+)", entry.name, re.I))
    ]
    return [(_part(fold, "train"), _part(fold, "test")) for _number, fold in sorted(numbered)]


def _part(fold: Path, name: str) -> Path:
    for entry in _entries(fold):
        if entry.stem.lower() == name:
            return entry
    raise UserError(
        _("{folder} has no {name}.tsv. Export the folds again.", folder=fold, name=name)
    )


def _entries(folder: Path) -> list[Path]:
    return [
        entry
        for entry in sorted(folder.iterdir())
        if (entry.is_dir() or format_of(entry)) and not _NOT_DATA.fullmatch(entry.name)
    ]


def _grids(path: Path, options: ReadOptions) -> list[Grid]:
    if path.is_dir():
        return vnpara.read(path, options)
    if vnpara.column_of(path) and len(vnpara.files_in(path.parent)) > 1:
        return vnpara.read(path.parent, options)
    if path.suffix.lower() in (".gz", ".bz2", ".xz", ".7z", ".rar", ".tar"):
        raise UserError(_("Unpack {file}, and give the file inside.", file=path.name))
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf"):
        raise UserError(
            _("Cannot read {suffix} files. Save the table as xlsx or CSV.", suffix=path.suffix)
        )
    return (format_of(path) or FORMATS["tsv"]).read(path, options)


def _in_file(path: Path, options: ReadOptions) -> list[Grid]:
    grids = _grids(path, options)
    return [replace(g, split=parse_split(g.title)) for g in grids] if len(grids) > 1 else grids


def _in_folder(folder: Path, options: ReadOptions) -> list[Grid]:
    entries = _entries(folder)
    if _is_vnpara(folder):
        return vnpara.read(folder, options)
    if folds := fold_parts(folder):
        held_out = (entry for entry in entries if entry.stem.lower() == "heldout")
        return [
            *(grid for _train, test in folds for grid in _grids(test, options)),
            *(replace(grid, split="test") for part in held_out for grid in _grids(part, options)),
        ]
    if parts := _parts(entries):
        return _in_parts(parts, options)
    raise UserError(
        _(
            "{folder} holds no table of pairs. Give a file, or a folder with vnPara's three "
            "files, with folds, or with tables.",
            folder=folder.name,
        )
    )


def _in_parts(parts: list[Path], options: ReadOptions) -> list[Grid]:
    """Read files that are each named after a split or an annotator, or are Potato's two."""
    found = [(part, grid) for part in parts for grid in _grids(part, options)]
    tools = [grid.tool for _part, grid in found]
    if len(found) == 2 and tools.count(potato.NAME) == 1:
        answers = found.pop(tools.index(potato.NAME))[1]
        return [potato.joined(answers, found[0][1])]
    named = []
    for part, grid in found:
        # doccano calls each file after its annotator, who may be tu.dev.
        split_in = parse_split if grid.tool == doccano.NAME else _split_in
        split = split_in(grid.title) if len(parts) > 1 else None
        named.append(replace(grid, split=split, annotator=None if split else part.stem))
    return named


def _split_in(name: str) -> Split | None:
    """Return the split in a name such as `msr_paraphrase_test` or `train-00000-of-00001`."""
    return next(filter(None, map(parse_split, re.split(r"[\W_]+", name))), None)


@contextmanager
def _extracted(path: Path) -> Iterator[Path]:
    check_size(path)
    with TemporaryDirectory(prefix="sanh-") as temporary:
        folder = Path(temporary, path.stem.strip(". ") or "archive")
        folder.mkdir()
        try:
            with zipfile.ZipFile(path) as archive:
                parts = archive.infolist()
                check_unpacked_size(path, sum(part.file_size for part in parts))
                if len(parts) > MAX_FILES or any(p.filename.count("/") > 10 for p in parts):
                    raise zipfile.LargeZipFile
                archive.extractall(folder)
        except (zipfile.BadZipFile, zipfile.LargeZipFile, zlib.error, EOFError, RuntimeError) as e:
            raise UserError(
                _(
                    "{file} is damaged, locked, or holds more than {limit} files. Unpack it and "
                    "give the table inside.",
                    file=path.name,
                    limit=MAX_FILES,
                )
            ) from e
        yield folder
