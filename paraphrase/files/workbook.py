"""Excel workbooks: their values read, and a new one written."""

import datetime
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import partial
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from paraphrase.errors import InputError
from paraphrase.files.table import MEGABYTE, NotText, Sheet, TableRow, cell_text, check_limit, fitted

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
EXACT_DIGITS = 15
EXACT_LIMIT: int = 10**EXACT_DIGITS
# What XML cannot hold is written as `_x000D_`, and so is the underscore of a text that looks like that.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

# A copy says in its own words what it lacks.
warnings.filterwarnings("ignore", ".*(extension is not supported|no default style)", module="openpyxl")


def read_workbook(data: bytes) -> list[Sheet]:
    """The visible sheets that hold anything."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError("this archive is not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
            check_limit(sum(part.file_size for part in archive.infolist()) / MEGABYTE, "MB unpacked")
        sheets = _read_sheets(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise InputError("the workbook is damaged. Open it in a spreadsheet and save it again.") from error
    return [Sheet(partial(iter, rows), "xlsx", data, title) for title, rows in sheets.items() if rows]


def stored_values(data: bytes, title: str, places: set[tuple[int, int]]) -> dict[tuple[int, int], Any]:
    """What the formulas at these rows and columns gave when the workbook was saved, where it says."""
    if not places:
        return {}
    sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[title]
    sheet.reset_dimensions()
    cells = (cell for row in sheet.iter_rows() for cell in row if cell.value is not None or cell.data_type == "str")
    return {(c.row, c.column): "" if c.value is None else c.value for c in cells if (c.row, c.column) in places}


def _read_sheets(data: bytes) -> dict[str, list[TableRow]]:
    sheets, cells, characters = {}, 0, 0
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs write wrong ones
        grid, formulas, width = dict[int, list[Any]](), set[tuple[int, int]](), 0
        for line, row in enumerate(sheet.iter_rows(), 1):
            if not row and line <= SHEET_ROWS:
                continue
            values = [_value(cell) for cell in row]
            while values and values[-1] is None:
                values.pop()
            if values:
                grid[line], width = values, max(width, len(values))
                formulas.update((line, cell.column) for cell in row if cell.data_type == "f")
            cells += len(row) or 1
            characters += sum(len(value) for value in values if isinstance(value, str))
            check_limit(max(cells, width * len(grid)), "cells")
            check_limit(characters / MEGABYTE, "MB unpacked")
        for (line, column), value in stored_values(data, sheet.title, formulas).items():
            grid[line][column - 1] = unescape(value) if isinstance(value, str) else value
        sheets[sheet.title] = [TableRow(line, fitted(values, width, None)) for line, values in grid.items()]
    return sheets


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "f":
        return NotText(getattr(value, "text", value))
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and len(format := cell.number_format) > 1 and not format.strip("0"):
        return f"{value:0{len(format)}}"  # a code, such as 000041
    return value


def write_workbook(file: IO[bytes], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("pairs")
    sheet.freeze_panes = "A2"
    for column, name in enumerate(names, 1):
        sheet.column_dimensions[get_column_letter(column)].width = 60 if name in ("a", "b") else 14
    try:
        sheet.append([fill(WriteOnlyCell(sheet), name, 1) for name in names])
        for line, row in enumerate(rows, 2):
            sheet.append([fill(WriteOnlyCell(sheet), value, line) for value in row])
    except BaseException:
        book.save(io.BytesIO())  # the only way to have its temporary file removed
        raise
    book.save(file)


def fill(cell: Any, value: Any, line: int) -> Any:
    """Give a cell a value: as text wherever a workbook has no type that holds it exactly, and never as a formula."""
    text = None if _has_type(value) else cell_text(value)
    if line > SHEET_ROWS or (text and len(text) > CELL_CHARACTERS):
        raise InputError(f"Row {line:,} does not fit in a workbook. Choose CSV, JSON Lines or Parquet.")
    if text:
        cell._value, cell.data_type = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), "s"
    else:
        cell.value = value if text is None else None
    return cell


def _has_type(value: Any) -> bool:
    match value:
        case int():
            return -EXACT_LIMIT < value < EXACT_LIMIT
        case float():
            return math.isfinite(value)
        case Decimal():
            return value.is_finite() and len(value.as_tuple().digits) <= EXACT_DIGITS
        case datetime.date() | datetime.time():
            return getattr(value, "tzinfo", None) is None and int(getattr(value, "year", 1900)) >= 1900
    return False
