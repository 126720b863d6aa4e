"""The layout of vnPara: a folder of three files whose lines run in parallel."""

from contextlib import ExitStack, closing
from itertools import zip_longest
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.decoding import count_lines, lines_in
from corpus.formats.grid import Grid, ReadOptions, Rows, Table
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

    def rows() -> Rows:
        with ExitStack() as stack:
            opened = (stack.enter_context(closing(lines_in(p, options.encoding))) for p in paths)
            ends = [0] * len(paths)
            for number, lines in enumerate(zip_longest(*opened), 1):
                cells = [(line or "").strip() for line in lines]
                # Empty lines at the end of a file are harmless.
                if any(cells):
                    ends = [number if cell else end for cell, end in zip(cells, ends, strict=True)]
                    if None in lines:
                        raise _unequal(paths)
                    yield number, cells
            last = dict(zip(files, ends, strict=True))
            if not last["sentence1"] == last["sentence2"] == max(ends):
                raise _unequal(paths)

    name, paths = folder.resolve().name, list(files.values())
    size = max(map(count_lines, paths))
    return [Grid(name, rows(), header=list(files), title=name, size=size, layout="vnpara")]


def _unequal(paths: list[Path]) -> UserError:
    return UserError(
        _(
            "The files must have one line for each pair, but their lengths differ: {lengths}. "
            "Find the missing or broken line.",
            lengths=", ".join(f"{path.name} {count_lines(path)}" for path in paths),
        )
    )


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
