"""Parquet, read a few rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

import pyarrow as pa
import pyarrow.parquet as pq

from paraphrase.errors import InputError
from paraphrase.files.formats.records import (
    MAX_CELLS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    Record,
    Sheet,
    cell_text,
    check_limit,
    check_unpacked,
)


def read_parquet(data: bytes) -> Sheet:
    with _damage_explained():
        file = pq.ParquetFile(pa.BufferReader(data))
        names, metadata = file.schema_arrow.names, file.metadata
        groups = [metadata.row_group(n) for n in range(metadata.num_row_groups)]
        chunks = [[group.column(n) for n in range(group.num_columns)] for group in groups]
    check_limit(metadata.num_rows, MAX_ROWS, "rows")
    check_limit(sum(chunk.num_values for group in chunks for chunk in group), MAX_CELLS, "cells")
    sizes = [sum(chunk.total_uncompressed_size for chunk in group) for group in chunks]
    check_unpacked(sum(sizes))
    # A value is stored once however often it is repeated, so one row may be as large as all of its group.
    batch_size = max(1, min(1024, MAX_UNPACKED_BYTES // 4 // max([1, *sizes])))

    def batches() -> Iterator[list[pa.Array]]:
        with _damage_explained():
            for batch in pq.ParquetFile(pa.BufferReader(data)).iter_batches(batch_size, use_threads=False):
                yield [c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in batch.columns]

    for unpacked in accumulate(column.nbytes for batch in batches() for column in batch):
        check_unpacked(unpacked)

    def records() -> Iterator[Record]:
        with _damage_explained():
            rows = (row for batch in batches() for row in zip(*(c.to_pylist() for c in batch), strict=True))
            for line, row in enumerate(rows, 1):
                yield Record(line, [cell_text(value) for value in row])

    return Sheet(records, names)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError("the Parquet file is damaged. Write it again.") from error
