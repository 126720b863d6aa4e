"""Apache Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, ReadOptions, Table, cell_text
from corpus.formats.limits import MAX_FILE_BYTES, check_shape, check_size, check_unpacked_size
from corpus.language import _

ROWS_PER_GROUP = 10_000


def read(path: Path, options: ReadOptions) -> list[Grid]:
    import pyarrow.parquet as pq

    check_size(path)
    with _readable(path), pq.ParquetFile(path) as file:
        metadata, header = file.metadata, file.schema_arrow.names
    check_shape(path.name, rows=metadata.num_rows, columns=len(header))
    size = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    check_unpacked_size(path, size, MAX_FILE_BYTES)

    def rows() -> Iterator[Cells]:
        with _readable(path), pq.ParquetFile(path) as file:
            for batch in file.iter_batches(batch_size=500):
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield [cell_text(v.decode() if isinstance(v, bytes) else v) for v in row]

    return [Grid(path.name, enumerate(rows(), 1), "row", header, path.stem)]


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
