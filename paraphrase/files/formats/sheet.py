"""What every format is read into, and how much of it is accepted."""

import datetime
import io
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from paraphrase.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_LINE_CHARACTERS = 1_000_000
# Cells count in a workbook or Parquet file, where an empty one takes no room until it is read.
LIMITS = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": 10_000_000}


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    fault: str | None = None


@dataclass(frozen=True)
class Sheet:
    """Rows that can be walked any number of times. `names` is set where the format itself names the columns."""

    rows: Callable[[], Iterator[TableRow]]
    names: list[str] | None = None
    title: str = ""
    height: int | None = None  # of a frame or list, blank rows included


class Nested(str):
    """A list or an object, as JSON: it can be kept beside a pair but is not a sentence."""


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet would show it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case bytes():
            return value.decode(errors="surrogateescape")
        case list() | dict():
            return Nested(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


def text_lines(data: bytes) -> Callable[[], Iterator[str]]:
    """The lines of a text file with their ends, decoded afresh on each walk so that only the bytes are held."""
    import charset_normalizer

    # Valid Unicode is never an accident, but the library's ranking takes UTF-8 full of symbols for Windows-1252.
    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252, a workbook or a Parquet file. Save it as CSV UTF-8."
        )
    encoding = match.encoding.replace("utf_8", "utf_8_sig")
    return lambda: io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


def check_limit(amount: int, what: str) -> None:
    if amount > LIMITS[what]:
        raise InputError(f"it has more than {LIMITS[what]:,} {what}, which is the limit. Split it into smaller files.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise InputError(f"it unpacks to more than {limit} MB, which is the limit. Split it into smaller files.")
