"""Excel workbooks. The reader holds a sheet as a full grid, so what that would take is measured first."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from paraphrase.errors import InputError
from paraphrase.files.formats.sheet import Sheet, TableRow, cell_text, check_limit, check_unpacked

REFERENCE = re.compile(r"([A-Za-z]+)(\d+)")


def read_workbook(data: bytes) -> list[Sheet]:
    """The visible sheets that hold anything."""
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name) for name in names]
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError("the workbook is damaged. Open it in a spreadsheet and save it again.") from error
    return [Sheet(partial(_rows, sheet), title=sheet.name) for sheet in sheets if sheet.height]


def _rows(sheet: CalamineSheet) -> Iterator[TableRow]:
    margin = [""] * (sheet.start or (0, 0))[1]
    for line, row in enumerate(sheet.iter_rows(), 1):
        yield TableRow(line, margin + [cell_text(value) for value in row])


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("this archive is not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
        check_unpacked(sum(part.file_size for part in parts))
        gauge = _Gauge()
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            with archive.open(part) as content:
                if content.peek(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<") and part.filename[-4:] != ".vml":  # type: ignore[attr-defined]
                    gauge.measure(content)


class _Gauge:
    """Adds up the cells of every grid, and the text that cells take from the shared strings."""

    def __init__(self) -> None:
        self.shared: list[int] = []
        self.cells = self.characters = 0
        self.row = self.column = self.height = self.width = 0
        self.in_shared_string = False
        self.index: str | None = None

    def measure(self, content: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        self.row = self.column = self.height = self.width = 0
        while block := content.read(2**16):
            parser.Parse(block)
            check_limit(self.cells + self.height * self.width + len(self.shared), "cells")
            check_unpacked(self.characters)
        self.cells += self.height * self.width

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "si":
                self.shared.append(0)
                self.in_shared_string = True
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "c":
                self.column += 1
                if place := REFERENCE.fullmatch(attributes.get("r", "")):
                    self.row, self.column = int(place[2]), 0
                    for letter in place[1].upper():
                        self.column = 26 * self.column + ord(letter) - ord("@")
                self.index = "" if attributes.get("t") == "s" else None
            case "v" | "is":  # a cell that is only formatted takes no room
                self.height, self.width = max(self.height, self.row), max(self.width, self.column)

    def _text(self, text: str) -> None:
        if self.in_shared_string:
            self.shared[-1] += len(text)
        elif self.index is not None:
            self.index += text

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "si":
                self.in_shared_string = False
            case "c":
                if self.index and self.index.strip():
                    self.characters += self.shared[int(self.index)]
                self.index = None
