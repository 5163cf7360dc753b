"""Parquet files, read a few rows at a time."""

from collections.abc import Iterator
from typing import IO, Any

from tr_engine.errors import InputError, needs_extra
from tr_engine.formats.columns import Columns
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.rows import Row
from tr_engine.formats.tables import Cells, cell_text, table_columns, table_rows
from tr_engine.support import limits
from tr_engine.support.files import decode

_BATCH_ROWS = 256


def read_rows(file: IO[bytes], name: str, stem: str, options: ReadOptions) -> Iterator[Row]:
    """The rows of a Parquet file, numbered from 1."""
    with needs_extra("parquet", name):
        import pyarrow.parquet
    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns = table_columns(table.schema_arrow.names, options, name)
        yield from table_rows(columns, _cells(table, columns, name), name, stem)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise InputError(f"{name}: the Parquet file is damaged, cut short or encrypted; export it again") from None


def _cells(table: Any, columns: Columns, name: str) -> Iterator[Cells]:
    number = 0
    for place in range(table.num_row_groups):
        group = table.metadata.row_group(place)
        if group.total_byte_size > limits.SOURCE_CHARACTERS * max(group.num_rows, 1):
            raise InputError(f"{name}:{number + 1}: the rows unpack to over {limits.SOURCE_CHARACTERS:,} bytes each")
        # One stored value can fill every row, so a batch may be as large as the group's size times its rows.
        size = min(max(limits.UNPACKED_BYTES // max(group.total_byte_size, 1), 1), _BATCH_ROWS)
        for batch in table.iter_batches(size, row_groups=[place], use_threads=False):
            for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                number += 1
                yield _row(number, values, columns.roles["text"])


def _row(number: int, values: tuple[object, ...], text: int) -> Cells:
    cells = list(map(cell_text, values))
    if isinstance(data := values[text], bytes):
        try:
            cells[text] = decode(data, "")
        except InputError:
            return Cells(number, cells, "the note's bytes are no text; export it unpacked, as text")
    return Cells(number, cells)
