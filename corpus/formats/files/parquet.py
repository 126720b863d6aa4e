"""Apache Parquet."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.formats.grid import Grid, ReadOptions, Table
from corpus.formats.limits import (
    MAX_FILE_BYTES,
    MEGABYTE,
    check_shape,
    check_size,
    check_unpacked_size,
)
from corpus.formats.tools.records import Records, grid_of_records
from corpus.language import _

_MOST_COMPRESSION = 1000
_BATCH_BYTES = 10 * MEGABYTE
ROWS_PER_GROUP = 10_000


def read(path: Path, options: ReadOptions) -> list[Grid]:
    check_size(path)
    # Repeated values are stored once, so only decoding them tells how much the file holds.
    decoded = 0
    limit = min(MAX_FILE_BYTES, 100 * MEGABYTE + _MOST_COMPRESSION * path.stat().st_size)
    with closing(_batches(path)) as batches:
        for batch in batches:
            decoded += batch.get_total_buffer_size()
            check_unpacked_size(path, decoded, limit)

    def records() -> Records:
        with closing(_batches(path)) as batches, _readable(path):
            yield from enumerate(chain.from_iterable(map(_rows, batches)), 1)

    return [grid_of_records(path.name, records, "row", title=path.stem)]


def _rows(batch: Any) -> list[dict[str, Any]]:
    """Return the rows, with each class's name in place of its number, for 0 may mean yes."""
    rows: list[dict[str, Any]] = batch.to_pylist()
    for column, names in _class_names(batch.schema).items():
        for row in rows:
            number = row.get(column)
            row[column] = (
                list(map(names.get, number)) if isinstance(number, list) else names.get(number)
            )
    return rows


def _class_names(schema: Any) -> dict[str, dict[object, str]]:
    """Return the names that Hugging Face's `datasets` has noted for the classes in each column."""
    found = {}
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        noted = json.loads(schema.metadata[b"huggingface"])
        for column, feature in noted["info"]["features"].items():
            one = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
            if one.get("_type") == "ClassLabel" and column in schema.names:
                found[column] = dict[object, str](enumerate(one["names"]))
    return found


def _batches(path: Path) -> Generator[Any, None, None]:
    import pyarrow.parquet as pq

    with _readable(path), pq.ParquetFile(path, buffer_size=MEGABYTE, pre_buffer=False) as file:
        metadata = file.metadata
        check_shape(path.name, rows=metadata.num_rows, columns=len(file.schema_arrow))
        sizes = [metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)]
        check_unpacked_size(path, sum(sizes), MAX_FILE_BYTES)
        first = next(file.iter_batches(batch_size=1), None)
        row_bytes = 1 + (first.get_total_buffer_size() if first else 0)
        yield from file.iter_batches(max(1, min(500, _BATCH_BYTES // row_bytes)), use_threads=False)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UserError(
            _("{file} is not a readable Parquet file. Export it again.", file=path.name)
        ) from error


def write(path: Path, table: Table) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema([(name, types[kind]) for name, kind in table.columns.items()])
    with pq.ParquetWriter(path, schema) as writer:
        for chunk in chunked(table.rows, ROWS_PER_GROUP):
            writer.write_batch(pa.record_batch(list(zip(*chunk, strict=True)), schema=schema))
