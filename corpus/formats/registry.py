"""The table of formats. Adding one takes a module and a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.files import delimited, json_records, mrpc, parquet, vnpara, workbook
from corpus.formats.grid import Grid, ReadOptions, Table
from corpus.language import _


@dataclass(frozen=True)
class Format:
    title: str
    # The first is used for writing. A format without any is a folder.
    suffixes: tuple[str, ...]
    read: Callable[[Path, ReadOptions], list[Grid]]
    write: Callable[[Path, Table], None]

    @property
    def suffix(self) -> str:
        return self.suffixes[0] if self.suffixes else ""


FORMATS = {
    "tsv": Format("TSV", (".tsv", ".tab", ".txt"), delimited.read, delimited.write),
    "csv": Format("CSV", (".csv",), delimited.read, delimited.write_csv),
    "xlsx": Format("Excel", (".xlsx", ".xlsm"), workbook.read, workbook.write),
    "jsonl": Format(
        "JSON Lines", (".jsonl", ".ndjson", ".json", ".jl"), json_records.read, json_records.write
    ),
    "parquet": Format("Parquet", (".parquet", ".pq"), parquet.read, parquet.write),
    "vnpara": Format("vnPara", (), vnpara.read, vnpara.write),
    "mrpc": Format("MRPC", (".txt",), delimited.read, mrpc.write),
}


def format_of(path: Path) -> Format | None:
    return next((f for f in FORMATS.values() if path.suffix.lower() in f.suffixes), None)


def format_to_write(path: Path, name: str | None) -> Format:
    chosen = FORMATS.get(name) if name else format_of(path)
    if chosen is None or (not name and path.suffix.lower() == ".json"):
        raise UserError(
            _(
                "Cannot tell which format to write to {file}. End its name in .tsv, .csv, .xlsx, "
                ".jsonl or .parquet, or give --format with one of: {formats}.",
                file=path.name,
                formats=", ".join(FORMATS),
            )
        )
    return chosen
