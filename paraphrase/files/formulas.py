"""How a workbook's references change when rows of one sheet are removed or repeated."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from paraphrase.files.workbook import SHEET_ROWS

BROKEN = "#REF!"
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
AREA = re.compile(rf"{_CELL}(:{_CELL})?|\$?\d+:\$?\d+|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}", re.IGNORECASE)
ROW = re.compile(r"(\$?)(\d+)")


class Adjusted(NamedTuple):
    formula: str
    is_broken: bool  # it pointed at a removed row, or cannot be followed
    keeps_value: bool  # it reads only cells that stay as they were beside it


class RowMoves:
    """Where each row of the sheet `title` goes."""

    def __init__(self, title: str, titles: Sequence[str], copies: Mapping[int, int], gap_above: int | None) -> None:
        """`copies` says how often a row is written, if not once. A new row may open above the row `gap_above`."""
        self.title, self.titles = title.casefold(), [other.casefold() for other in titles]
        self.copies, self.gap_above = copies, gap_above
        self.changed = sorted(copies)
        self.shifts = [0, *accumulate(copies[row] - 1 for row in self.changed)]
        self.broken_names: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.copies or self.gap_above)

    def places(self, row: int) -> range:
        """For a removed row this is empty, and starts where the next row goes."""
        first = row + self.shifts[bisect_left(self.changed, row)]
        if self.gap_above and row >= self.gap_above:
            first += 1
        return range(first, first + self.copies.get(row, 1))

    def area(self, area: str) -> str | None:
        """`B2:B9` after the moves, or None if none of its rows is left."""
        rows = [int(row) for _, row in ROW.findall(area)]
        if not rows:
            return area
        top, bottom = self.places(min(rows)).start, self.places(max(rows)).stop - 1
        if top > bottom:
            return None
        moved = iter((top, SHEET_ROWS if max(rows) == SHEET_ROWS else min(bottom, SHEET_ROWS)))
        return ROW.sub(lambda row: f"{row[1]}{next(moved)}", area)

    def adjust(self, formula: str, home: str, own_row: tuple[int, int] | None = None) -> Adjusted:
        """A formula of the sheet `home`. `own_row` is the old and the new row of its cell, if that is moved."""
        try:
            tokens = Tokenizer(formula).items
        except (TokenizerError, IndexError):
            return Adjusted(formula, True, False)
        is_home = home.casefold() == self.title
        is_broken, keeps_value = False, True
        for token in tokens:
            if token.type == Token.FUNC:
                name = token.value.upper()
                # These compute their references, so no change to the formula's text can follow a row.
                is_computed = name in ("INDIRECT(", "OFFSET(") or ":" in name
                is_broken |= is_computed and (is_home or self.title in formula.casefold())
                keeps_value &= not (is_computed or (is_home and name == "ROW("))
            elif token.subtype == Token.RANGE:
                moved = self._reference(token.value, is_home, own_row)
                token.value = moved.formula
                is_broken |= moved.is_broken
                keeps_value &= moved.keeps_value
        return Adjusted("=" + "".join(token.value for token in tokens), is_broken, keeps_value and not is_broken)

    def adjust_rule(self, formula: str, home: str, shift: int) -> str:
        """A rule's formula is written for the first cell that it covers, and that has moved by `shift` rows."""

        def move(row: re.Match[str]) -> str:
            return row[0] if row[1] else str(max(1, int(row[2]) + shift))

        tokens = Tokenizer(f"={formula}").items
        for token in tokens:
            sheet, mark, area = token.value.rpartition("!")
            if token.subtype != Token.RANGE:
                continue
            if AREA.fullmatch(area) and not all(dollar for dollar, _ in ROW.findall(area)):
                token.value = sheet + mark + ROW.sub(move, area)
            else:
                token.value = self._reference(token.value, home.casefold() == self.title, None).formula
        return "".join(token.value for token in tokens)

    def _reference(self, text: str, is_home: bool, own_row: tuple[int, int] | None) -> Adjusted:
        prefix, mark, area = text.rpartition("!")
        sheet = prefix.strip("'").replace("''", "'").casefold()
        if not AREA.fullmatch(area):  # a name, or a column of an Excel table
            return Adjusted(text, area.casefold() in self.broken_names, "[#This Row]" in area)
        if ":" in sheet:  # Jan:Dec!B2, or Data!B2:Data!B9
            ends = [self.titles.index(end) for end in re.split(r"'?[:!]'?", sheet) if end in self.titles]
            return Adjusted(text, bool(ends) and self.title in self.titles[min(ends) : max(ends) + 1], False)
        if sheet != self.title and (mark or not is_home):
            return Adjusted(text, False, not mark)
        if own_row and {int(row) for _, row in ROW.findall(area)} == {own_row[0]}:
            return Adjusted(prefix + mark + ROW.sub(rf"\g<1>{own_row[1]}", area), False, True)
        moved = self.area(area)
        return Adjusted(prefix + mark + (moved or BROKEN), moved is None, False)
