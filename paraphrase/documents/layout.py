"""Tell a document's words from its layout: paragraphs, wrapped lines, headings, lists, tables and Markdown's marks.

Plain text and Markdown are read alike, since nothing says which a pasted text is. When in doubt a character is kept:
a stray mark costs little, and a lost figure is a change that nobody sees.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

WRAP_WIDTHS = range(30, 133)

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]*(?:\r\n|.|\Z)", re.DOTALL)
_INDENT = re.compile(r"[\s\ufeff]*")
_QUOTING = re.compile(r"[\s\ufeff>]*")
_QUOTATION = re.compile(r"\s*>(?![ =]*[\d$£€])")  # "> 65 years" is none
_RULE = re.compile(r"(?:[-=_*~#|:+ ]{3,}|(?:```|~~~)[\w+-]*)\s*")
_HEADING = re.compile(r"#{1,6}\s+")
_BULLET = re.compile(r"[-*+–—]\s+|[•◦▪‣●■·\uf0b7]\s*")
_NUMBERING = re.compile(r"\(?((?:\d{1,3}\.)*)(\d{1,3}|[a-z]|[ivx]{2,5})([.)]?)\s+(?=\S)")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_]).{1,1000}?(?<=[^\s\\])(\1)(?![\w*])")
_LINK = re.compile(r"(!?\[)[^\[\]]{1,300}(\])\([^()]{1,500}\)")
_UNSEEN = re.compile(r"[\u200b\u2060\ufeff\xad]+|\\(?=[.*_#$()\[\]-])|(?<= ) +")


@dataclass(frozen=True)
class Excerpt:
    """Words of a document without their layout, and the offset in the document of each of their characters."""

    text: str
    places: tuple[int, ...]

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.places[part])

    @property
    def span(self) -> tuple[int, int]:
        return self.places[0], self.places[-1] + 1

    def stripped(self) -> "Excerpt":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def without(self, spans: Iterable[tuple[int, int]]) -> "Excerpt":
        gone = {index for span in spans for index in range(*span)}
        kept = [index for index in range(len(self.text)) if index not in gone]
        return Excerpt("".join(self.text[index] for index in kept), tuple(self.places[index] for index in kept))


class _Line(NamedTuple):
    words: Excerpt
    width: int
    opens: bool  # an item, a heading or a table's row
    closes: bool


def blocks(text: str) -> Iterator[Excerpt]:
    """Each paragraph, heading, item and row, on one line. No sentence runs from one into the next."""
    for paragraph in _paragraphs(text):
        width = max(line.width for line in paragraph)
        block = [paragraph[0]]
        for line in paragraph[1:]:
            if not _wraps(block[-1], line, width):
                yield _unwrapped(block)
                block = []
            block.append(line)
        yield _unwrapped(block)


def _paragraphs(text: str) -> Iterator[list[_Line]]:
    found = [Excerpt(line[0], tuple(range(*line.span()))) for line in _LINE.finditer(text)]
    margin = _QUOTING if any(_QUOTATION.match(line.text) for line in found) else _INDENT
    bare = [_after(margin, line).stripped() for line in found]
    numbers = {(match[1], match[2]) for line in bare if (match := _NUMBERING.match(_after(_HEADING, line).text))}
    paragraph: list[_Line] = []
    for whole, line in zip(found, bare, strict=True):
        if line.text and not _RULE.fullmatch(line.text):
            words = _unnumbered(_after(_BULLET, _after(_HEADING, line)), numbers)
            alone = bool(_HEADING.match(line.text)) or line.text.startswith("|")
            paragraph.append(_Line(words, len(whole.text.rstrip()), alone or words != line, alone))
        elif paragraph:
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _after(mark: re.Pattern[str], line: Excerpt) -> Excerpt:
    match = mark.match(line.text)
    return line[match.end() :] if match else line


def _unnumbered(line: Excerpt, numbers: set[tuple[str, str]]) -> Excerpt:
    """A number that opens a line is a figure, unless it is "1." or the one before or after it opens a line too."""
    if not (match := _NUMBERING.match(line.text)):
        return line
    section, last, mark = match.groups()
    rest = line[match.end() :]
    if not (mark or (section and re.match(r"\W*[A-Z](?:[a-z ]|[A-Z]{3})", rest.text))):  # not "1.5 GB"
        return line
    is_first = not section and last in ("1", "a", "i")
    return rest if is_first or any((section, other) in numbers for other in _neighbours(last)) else line


def _neighbours(number: str) -> Iterator[str]:
    for step in (-1, 1):
        if number.isdigit():
            yield str(int(number) + step)
        elif len(number) == 1:
            yield chr(ord(number) + step)
        if number in _ROMAN:
            yield _ROMAN[(_ROMAN.index(number) + step) % len(_ROMAN)]


def _wraps(line: _Line, following: _Line, width: int) -> bool:
    """Whether a line ends only because it is full. Otherwise its writer ended it, as after a heading."""
    if line.closes or following.opens:
        return False
    is_full = width in WRAP_WIDTHS and line.width + 1 + len(following.words.text.split()[0]) > 0.9 * width
    return is_full or following.words.text[0].islower() or line.words.text.endswith(",")


def _unwrapped(lines: list[_Line]) -> Excerpt:
    text, places = list[str](), list[int]()
    for words in (line.words for line in lines):
        if text and not re.fullmatch(r"\w-", text[-1][-2:]):
            text.append(" ")
            places.append(places[-1] + 1)
        text.append(re.sub(r"\s", " ", words.text))
        places += words.places
    block = Excerpt("".join(text), tuple(places))
    for marks in (_EMPHASIS, _LINK, _EMPHASIS):  # emphasis may hold emphasis
        block = block.without(match.span(group) for match in marks.finditer(block.text) for group in (1, 2))
    return block.without(match.span() for match in _UNSEEN.finditer(block.text)).stripped()
