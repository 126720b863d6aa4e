"""The layout of vnPara: a folder of three files whose lines run in parallel."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.decoding import read_text
from corpus.formats.grid import Cells, Grid, ReadOptions, Table
from corpus.formats.values import plain_name
from corpus.language import _

FILES = {"sentence1": "Sentences1.txt", "sentence2": "Sentences2.txt", "label": "Labels.txt"}
_COLUMN_OF_STEM = {
    stem: column for column, name in FILES.items() for stem in (column, name[:-4].lower())
}


def column_of(path: Path) -> str | None:
    is_text = path.is_file() and path.suffix.lower() in (".txt", "")
    return _COLUMN_OF_STEM.get(plain_name(path.stem)) if is_text else None


def files_in(folder: Path) -> dict[str, Path]:
    return {column: path for path in sorted(folder.iterdir()) if (column := column_of(path))}


def read(folder: Path, options: ReadOptions) -> list[Grid]:
    files = files_in(folder)
    for column in ("sentence1", "sentence2"):
        if column not in files:
            raise UserError(
                _("{file} is missing. Give all three of vnPara's files.", file=FILES[column])
            )
    lines = {c: read_text(p, options.encoding).rstrip().split("\n") for c, p in files.items()}
    if "label" in files:
        # Pairs without a label at the end leave empty lines, which do count.
        labels = read_text(files["label"], options.encoding).removesuffix("\n").split("\n")
        lines["label"] += labels[len(lines["label"]) : len(lines["sentence1"])]
    if len({len(column) for column in lines.values()}) > 1:
        raise UserError(
            _(
                "The files must have one line for each pair, but their lengths differ: {lengths}. "
                "Find the missing or broken line.",
                lengths=", ".join(f"{files[c].name} {len(lines[c])}" for c in lines),
            )
        )
    rows: Iterator[tuple[int, Cells]] = enumerate(map(list, zip(*lines.values(), strict=True)), 1)
    name = folder.resolve().name
    return [Grid(name, rows, header=list(lines), title=name, layout="vnpara")]


def write(folder: Path, table: Table) -> None:
    names = list(table.columns)
    folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        files = {
            names.index(column): stack.enter_context(
                (folder / name).open("w", encoding="utf-8", newline="")
            )
            for column, name in FILES.items()
            if column in names
        }
        for row in table.rows:
            for index, file in files.items():
                file.write("\n" if row[index] is None else f"{row[index]}\n")
