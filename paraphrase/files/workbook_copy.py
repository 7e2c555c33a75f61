"""A user's workbook with rows of one sheet removed or repeated and columns added, and all else as it was."""

import datetime
import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from types import SimpleNamespace
from typing import IO, Any

from openpyxl.cell._writer import etree_write_cell
from openpyxl.cell.cell import ERROR_CODES, Cell
from openpyxl.comments.comment_sheet import CommentRecord
from openpyxl.descriptors.serialisable import Serialisable
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.workbook.properties import CalcProperties
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.cell_range import CellRange, MultiCellRange
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.table import TableColumn
from openpyxl.writer.excel import ExcelWriter

from paraphrase.errors import InputError
from paraphrase.files.formulas import BROKEN, RowMoves
from paraphrase.files.names import distinct
from paraphrase.files.table import MAX_COLUMNS, Table
from paraphrase.files.workbook import SHEET_ROWS, fill, stored_values

NAMED_CELLS = 20
# What openpyxl cannot copy, by a word in the name of a part of the file, and by an element in one.
LOST_PARTS = {
    "vbaProject": "macros",
    "threadedComment": "the threads of comments (their text is kept)",
    "ctrlProp": "form controls",
    "slicer": "slicers",
    "embeddings/": "embedded files",
    "richData/": "pictures in cells",
    ".emf": "EMF pictures",
    "connections": "data connections",
    "charts/": "some styling of charts",
}
LOST_ELEMENTS = {
    b"</xdr:sp>": "shapes and text boxes",
    b"</x14:sparkline>": "sparklines",
    b"</x14:dataValidation>": "drop-downs whose list is on another sheet",
    b"</x14:cfRule>": "the newer kinds of conditional format",
}


def copy_workbook(
    file: IO[bytes], table: Table, copies: Mapping[int, Sequence[Sequence[Any]]], own: list[str], added: list[str]
) -> list[str]:
    """Write `table`'s workbook, and return notes on what could not be kept.

    `copies` has, for each line of the table, the added values of each row that is made of it: none if it is removed.
    A value may be a cell of another workbook. `own` are the names that the table's columns are to have.
    """
    book = load(table.sheet.data)
    sheet, stored = book[table.sheet.title], _stored_values(book, table.sheet.data)
    counts = {line: len(rows) for line, rows in copies.items() if len(rows) != 1}
    moves = RowMoves(sheet.title, book.sheetnames, counts, min(copies) if added and not table.header else None)
    notes = []
    if moves:
        _move_cells(sheet, moves, stored)
        _move_ranges(sheet, moves)
        _adjust_references(book, moves)
        notes = _adjust_formulas(book, moves, stored)
    if added:
        _add_columns(sheet, table, moves, copies, own, added)
    book.calculation.fullCalcOnLoad = True
    _Writer(book, file, stored).save()
    return notes + _losses(table.sheet.data)


def load(data: bytes, *, values_only: bool = False) -> Any:
    try:
        (reader := _Reader(io.BytesIO(data), data_only=values_only, rich_text=not values_only)).read()
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise InputError("The workbook cannot be copied. Save it again in a spreadsheet, or write CSV.") from error
    reader.wb.calculation = reader.wb.calculation or CalcProperties()
    return reader.wb


def _stored_values(book: Any, data: bytes) -> dict[Cell, Any]:
    stored: dict[Cell, Any] = {}
    for sheet in book.worksheets:
        formulas = {place for place, cell in sheet._cells.items() if cell.data_type == "f"}
        stored |= {sheet._cells[place]: value for place, value in stored_values(data, sheet.title, formulas).items()}
    return stored


def _move_cells(sheet: Any, moves: RowMoves, stored: dict[Cell, Any]) -> None:
    """In one pass: openpyxl's `delete_rows` moves the whole sheet for each row, and adjusts nothing."""
    cells = sheet._cells
    if moves.places(max(row for row, _ in cells)).stop - 1 > SHEET_ROWS:
        raise InputError("The rows do not fit in a workbook. Choose CSV, JSON Lines or Parquet.")
    for merged in sheet.merged_cells.ranges:  # its value stands in its first row, which may be removed
        left = next((row for row in range(merged.min_row, merged.max_row + 1) if moves.places(row)), merged.min_row)
        cells[left, merged.min_col] = cells.pop((merged.min_row, merged.min_col))
    sheet._cells, sheet.old_rows = {}, {}
    for (old, column), cell in cells.items():
        for n, row in enumerate(moves.places(old)):
            moved = _clone(cell, stored) if n else cell
            moved.row, sheet.old_rows[row] = row, old
            sheet._cells[row, column] = moved
            if moved.hyperlink:
                moved.hyperlink.ref = moved.coordinate
    heights = dict(sheet.row_dimensions)
    sheet.row_dimensions.clear()
    sheet.row_dimensions.update({row: height for old, height in heights.items() for row in moves.places(old)})


def _clone(cell: Any, stored: dict[Cell, Any]) -> Any:
    clone = Cell(cell.parent, cell.row, cell.column, style_array=cell._style)
    clone._value, clone.data_type, clone._hyperlink = copy(cell._value), cell.data_type, copy(cell.hyperlink)
    if cell in stored:
        stored[clone] = stored[cell]
    return clone


def _move_ranges(sheet: Any, moves: RowMoves) -> None:
    """Merged cells, tables, filters, panes, print settings and pictures follow their rows."""
    merged = (moves.area(area.coord) for area in sheet.merged_cells.ranges)
    sheet.merged_cells = MultiCellRange(
        [area for area in merged if area and CellRange(area).size != {"columns": 1, "rows": 1}]
    )
    for name in [name for name, area in sheet.tables.items() if not moves.area(area)]:
        del sheet.tables[name]
    for part in _parts([sheet.auto_filter, *sheet.tables.values()]):
        if getattr(part, "ref", None):
            part.ref = moves.area(part.ref) or part.ref
    if (pane := sheet.sheet_view.pane) and pane.state == "frozen" and pane.ySplit:
        pane.ySplit = moves.places(int(pane.ySplit)).stop - 1
        pane.topLeftCell = f"{get_column_letter(int(pane.xSplit or 0) + 1)}{int(pane.ySplit) + 1}"
    if sheet.print_area:
        sheet.print_area = [moves.area(area.coord) or area.coord for area in sheet._print_area.ranges]
    for page_break in sheet.row_breaks.brk:
        page_break.id = moves.places(page_break.id).stop - 1
    for drawing in (*sheet._images, *sheet._charts):
        if start := getattr(drawing.anchor, "_from", None):
            shift = moves.places(start.row + 1).start - 1 - start.row
            for corner in filter(None, (start, getattr(drawing.anchor, "to", None))):
                corner.row += shift


def _adjust_references(book: Any, moves: RowMoves) -> None:
    """Names, rules, links, charts and pivot tables, on every sheet, point at the same rows as before."""
    for owner in (book, *book.worksheets):
        for name, defined in owner.defined_names.items():
            defined.attr_text = moves.adjust(f"={defined.attr_text}", "").formula[1:]
            if BROKEN in defined.attr_text:
                moves.broken_names.add(name.casefold())
    for sheet in (*book.worksheets, *book.chartsheets):
        for part in _parts([chart._charts for chart in sheet._charts]):
            if isinstance(getattr(part, "f", None), str):
                part.f = moves.adjust(f"={part.f}", "").formula[1:]
    for sheet in book.worksheets:
        _adjust_rules(sheet, moves)
        for link in filter(None, (cell.hyperlink for cell in sheet._cells.values())):
            if link.location and not link.target:
                link.location = moves.adjust(f"={link.location}", sheet.title).formula[1:]
    caches = {id(pivot.cache): pivot.cache for sheet in book.worksheets for pivot in sheet._pivots}
    for cache in caches.values():
        source = cache.cacheSource.worksheetSource
        cache.refreshOnLoad = True
        if source and source.ref and (source.sheet or "").casefold() == moves.title:
            source.ref = moves.area(source.ref) or source.ref


def _adjust_rules(sheet: Any, moves: RowMoves) -> None:
    """Conditional formats and validations."""

    def moved(cells: Any) -> tuple[str, int]:
        """The cells that are left, and how far the first has moved."""
        areas = [area.coord for area in cells.ranges]
        if sheet.title.casefold() != moves.title or not areas:
            return " ".join(areas), 0
        top = min(area.min_row for area in cells.ranges)
        return " ".join(filter(None, map(moves.area, areas))), moves.places(top).start - top

    formats, sheet.conditional_formatting = sheet.conditional_formatting, ConditionalFormattingList()
    for format in formats:
        cells, shift = moved(format.sqref)
        for rule in format.rules if cells else ():
            rule.formula = [moves.adjust_rule(formula, sheet.title, shift) for formula in rule.formula]
            sheet.conditional_formatting[cells] = rule
    for check in sheet.data_validations.dataValidation:
        check.sqref, shift = moved(check.sqref)
        check.formula1 = check.formula1 and moves.adjust_rule(check.formula1, sheet.title, shift)
        check.formula2 = check.formula2 and moves.adjust_rule(check.formula2, sheet.title, shift)


def _adjust_formulas(book: Any, moves: RowMoves, stored: dict[Cell, Any]) -> list[str]:
    """Adjust each formula, or else put its value in its place. Stored values that may be out of date are dropped."""
    replaced, unsure = [], []
    for sheet in book.worksheets:
        old_rows = getattr(sheet, "old_rows", None)
        formulas = [cell for cell in sheet._cells.values() if cell.data_type == "f" and _formula(cell)]
        outdated = set()  # rows of the moved sheet; any other sheet is one whole
        for cell in formulas:
            own_row = (old_rows[cell.row], cell.row) if old_rows else None
            formula, is_broken, keeps_value = moves.adjust(_formula(cell), sheet.title, own_row)
            if is_broken and cell in stored:
                replaced.append(f"{sheet.title}!{cell.coordinate}")
                fill(cell, stored.pop(cell), cell.row)
                continue
            if is_broken:
                unsure.append(f"{sheet.title}!{cell.coordinate}")
            if not keeps_value:
                outdated.add(cell.row if old_rows else None)
            if isinstance(cell.value, ArrayFormula):
                area = moves.adjust(f"={cell.value.ref}", sheet.title, own_row).formula[1:]
                cell.value = ArrayFormula(area, formula)
            else:
                cell._value = formula
        for cell in formulas:
            if (cell.row if old_rows else None) in outdated:
                stored.pop(cell, None)
    cause = "pointed at a removed row or could not be adjusted"
    notes = [f"Formulas that {cause} were replaced by their values: {_listed(replaced)}."] if replaced else []
    if unsure:
        notes.append(f"Check these formulas, which {cause}, and have no stored value: {_listed(unsure)}.")
    return notes


def _formula(cell: Any) -> str:
    """Empty for a what-if table, which has none of its own."""
    return cell.value if isinstance(cell.value, str) else getattr(cell.value, "text", "")


def _add_columns(
    sheet: Any,
    table: Table,
    moves: RowMoves,
    copies: Mapping[int, Sequence[Sequence[Any]]],
    own: list[str],
    added: list[str],
) -> None:
    top = moves.places(table.header.line).start if table.header else min(copies)
    merged = [area.max_col for area in sheet.merged_cells.ranges if area.max_row >= top and area.max_col < MAX_COLUMNS]
    last = max([len(table.columns), *merged])
    if sheet.tables:  # whose headings are names that formulas use, so ours give way
        own, added = table.columns, distinct(added, taken=table.columns)
    for column, (old, new) in enumerate(zip(table.columns, own, strict=False), 1):
        if old != new or not table.header:
            fill(_cell(sheet, top, column), new, top)
    for column, name in enumerate(added, last + 1):
        fill(_cell(sheet, top, column), name, top)._style = copy(sheet.cell(top, len(table.columns))._style)
    for line, rows in copies.items():
        for row, values in zip(moves.places(line), rows, strict=True):
            for column, value in enumerate(values, last + 1):
                _put(_cell(sheet, row, column), value)
    # So that sorting moves the new cells with their rows.
    for owner in (sheet.auto_filter, *sheet.tables.values()):
        area = CellRange(owner.ref) if owner.ref and any(map(str.isdigit, owner.ref)) else None
        if area and area.min_row == top and (owner is sheet.auto_filter or area.max_col == last):
            for part in filter(None, (owner, getattr(owner, "autoFilter", None))):
                (area := CellRange(part.ref)).max_col = last + len(added)
                part.ref = area.coord
            if owner is not sheet.auto_filter:
                first = max(column.id for column in owner.tableColumns) + 1
                owner.tableColumns += [TableColumn(id, name=name) for id, name in enumerate(added, first)]


def _cell(sheet: Any, row: int, column: int) -> Any:
    """A cell that can take a value, even where a merged one covers it."""
    if not isinstance(sheet._cells.get((row, column)), Cell):
        sheet._cells[row, column] = Cell(sheet, row, column)
    return sheet._cells[row, column]


def _put(cell: Any, value: Any) -> None:
    if cell.has_style:  # an empty cell that was formatted, perhaps as a date
        cell.number_format = "General"
    if not hasattr(value, "number_format"):
        fill(cell, value, cell.row)
        return
    cell._value, cell.data_type, cell.number_format = value._value, value.data_type, value.number_format
    if value.hyperlink and value.hyperlink.target:
        cell._hyperlink = Hyperlink(cell.coordinate, value.hyperlink.location, target=value.hyperlink.target)


def _parts(node: Any) -> Iterator[Any]:
    """Every one of openpyxl's objects at or under `node`."""
    if isinstance(node, Serialisable):
        yield node
        node = [value for name, value in vars(node).items() if not name.startswith("_")]
    if isinstance(node, list | tuple):
        for child in node:
            yield from _parts(child)


def _losses(data: bytes) -> list[str]:
    lost = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            lost += [what for word, what in LOST_PARTS.items() if word in name]
            lost += [what for element, what in LOST_ELEMENTS.items() if element in content]
    return [f"The copy of the workbook lacks {', '.join(dict.fromkeys(lost))}."] if lost else []


def _listed(cells: list[str]) -> str:
    more = len(cells) - NAMED_CELLS
    return ", ".join(cells[:NAMED_CELLS]) + (f" and {more:,} more" if more > 0 else "")


class _Reader(ExcelReader):  # type: ignore[misc]
    def read_worksheets(self) -> None:
        # Dates stay the numbers that they are: converting rounds them, and loses any that is out of range.
        self.wb._date_formats = self.wb._timedelta_formats = set()
        super().read_worksheets()


class _Writer(ExcelWriter):  # type: ignore[misc]
    """Adds what openpyxl leaves out: a float's last digit, and a formula's value, which is all that pandas sees."""

    def __init__(self, book: Any, file: IO[bytes], stored: dict[Cell, Any]) -> None:
        super().__init__(book, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
        self.stored = stored

    def write_worksheet(self, sheet: Any) -> None:
        sheet._drawing = SpreadsheetDrawing()
        sheet._drawing.charts, sheet._drawing.images = sheet._charts, sheet._images
        for table in sheet.tables.values():  # its query is not copied
            table.tableType = table.connectionId = None
            for column in table.tableColumns:
                column.queryTableFieldId = None
        writer = WorksheetWriter(sheet)
        writer.write_row = lambda stream, cells, row: self._write_row(stream, sheet, cells, row)
        writer.write()
        sheet._rels = writer._rels
        self._archive.write(writer.out, sheet.path[1:])
        self.manifest.append(sheet)
        writer.cleanup()

    def _write_row(self, stream: Any, sheet: Any, cells: list[Any], row: int) -> None:
        elements: list[Any] = []
        collector = SimpleNamespace(write=elements.append)
        with stream.element("row", {"r": str(row), **dict(sheet.row_dimensions.get(row, {}))}):
            for cell in cells:
                if cell._comment:
                    sheet._comments.append(CommentRecord.from_cell(cell))
                etree_write_cell(collector, sheet, cell, cell.has_style)
                element = elements.pop()
                if cell in self.stored:
                    element.attrib["t"], element[-1].text = self._typed(self.stored[cell])
                elif type(cell._value) in (int, float):
                    element[-1].text = repr(cell._value)
                stream.write(element)

    def _typed(self, value: Any) -> tuple[str, str]:
        if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            value = to_excel(value, self.workbook.epoch)
        if isinstance(value, str):
            return "e" if value in ERROR_CODES else "str", value
        return ("b", str(int(value))) if isinstance(value, bool) else ("n", repr(value))
