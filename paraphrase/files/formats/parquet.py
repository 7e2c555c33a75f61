"""Parquet, read a few rows at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paraphrase.errors import InputError
from paraphrase.files.formats.nested import with_class_names
from paraphrase.files.formats.objects import read_items
from paraphrase.files.formats.sheet import MAX_UNPACKED_BYTES, Sheet, check_limit, check_unpacked
from paraphrase.files.names import distinct


def read_parquet(data: bytes) -> Sheet:
    with _damage_explained():
        file = pq.ParquetFile(pa.BufferReader(data))
        names, classes, metadata = distinct(file.schema_arrow.names), _class_names(file.schema_arrow), file.metadata
        groups = [metadata.row_group(n) for n in range(metadata.num_row_groups)]
        chunks = [[group.column(n) for n in range(group.num_columns)] for group in groups]
    check_limit(metadata.num_rows, "rows")
    check_limit(sum(chunk.num_values for group in chunks for chunk in group), "cells")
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

    def items() -> Iterator[tuple[int, dict[str, Any]]]:
        with _damage_explained():
            rows = (row for batch in batches() for row in zip(*(c.to_pylist() for c in batch), strict=True))
            yield from enumerate((with_class_names(dict(zip(names, row, strict=True)), classes) for row in rows), 1)

    return read_items(items)


def _class_names(schema: pa.Schema) -> dict[str, list[str]]:
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {name: list(features[name]["names"]) for name in schema.names if "names" in features[name]}
    except (TypeError, KeyError, ValueError):
        return {}


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, OverflowError) as error:
        raise InputError("the Parquet file is damaged. Write it again.") from error
