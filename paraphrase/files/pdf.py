"""A PDF's text as paragraphs, without its page numbers."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium

from paraphrase.errors import InputError
from paraphrase.files.html import escaped, picture_name

MAX_PAGES = 1_000
PARAGRAPH_GAP = 0.8  # of a line's height
SIZE_TOLERANCE = 0.1

_HYPHEN_AT_LINE_END = "[\x02\ufffe]"  # pdfium's marks, which it writes in place of the hyphen and the break
_OPENS_AN_ITEM = re.compile(r"[•◦▪‣●■\uf0b7\uf0a7]|\\?[-–*] |\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)] |\d+(?:\.\d+)+\.? [A-Z]")
_lock = threading.Lock()  # pdfium is not thread-safe


class _Line(NamedTuple):
    text: str
    page: int
    left: float = 0
    bottom: float = 0
    right: float = 0
    top: float = 0
    has_columns: bool = False

    @property
    def height(self) -> float:
        return self.top - self.bottom


def read_pdf(data: bytes) -> str:
    try:
        with _lock, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"it has more than {MAX_PAGES:,} pages, which is the limit. Compare it in parts.")
            document.init_forms()
            pages = [list(_lines(page, number)) for number, page in enumerate(document, 1)]
            if not any(pages):
                raise InputError("this PDF has no text, as happens with a scan. Run it through OCR first.")
            for number, (lines, page) in enumerate(zip(pages, document, strict=True), 1):
                lines += [] if lines else _pictures(page, number)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("this PDF needs a password. Save a copy without one.") from error
        raise InputError("it is a damaged PDF file. Export it again.") from error
    return _with_hyphens(_paragraphs(_without_page_furniture(pages)))


def _lines(page: pdfium.PdfPage, number: int) -> Iterator[_Line]:
    fields = list(_fields(page, number))
    # What was added in a text box becomes part of the page. Only a new handle sees that.
    if pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY) == pdfium.raw.FLATTEN_SUCCESS:
        page.close()
        page = page.pdf[number - 1]
    characters = page.get_textpage()
    codes = [pdfium.raw.FPDFText_GetUnicode(characters, index) for index in range(characters.count_chars())]
    for line in re.finditer(r"\S(?:[^\r\n]*\S)?", "".join(chr(code or 0xFFFD) for code in codes)):
        first, last = (characters.get_charbox(index, loose=True) for index in (line.start(), line.end() - 1))
        text = line[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        spaces = [line.start() + space.start() for space in re.finditer(r"(?<=\S) (?=\S)", line[0])]
        gaps = (characters.get_charbox(at + 1)[0] - characters.get_charbox(at - 1)[2] for at in spaces[1:])
        has_columns = max(gaps, default=0) > last[3] - last[1]  # the first gap may follow a clause's number
        yield _Line(escaped(text), number, first[0], last[1], last[2], last[3], has_columns)
    yield from fields


def _fields(page: pdfium.PdfPage, number: int) -> Iterator[_Line]:
    """A form's fields with their names. On the page a tick is only a drawing, and a value is far from its label."""
    form = page.pdf.formenv
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page) if form else 0):
        field = pdfium.raw.FPDFPage_GetAnnot(page, index)
        name = _string(pdfium.raw.FPDFAnnot_GetFormFieldName, form, field)
        if pdfium.raw.FPDFAnnot_GetFormFieldType(form, field) == pdfium.raw.FPDF_FORMFIELD_CHECKBOX:
            yield _Line(f"- [{'x' if pdfium.raw.FPDFAnnot_IsChecked(form, field) else ' '}] {name}", number)
        elif value := _string(pdfium.raw.FPDFAnnot_GetFormFieldValue, form, field):
            yield _Line(f"- {name}: {escaped(value)}", number)
        pdfium.raw.FPDFPage_CloseAnnot(field)


def _string(getter: Callable[..., int], *handles: object) -> str:
    """pdfium first says how many bytes it needs, and then fills them."""
    size = getter(*handles, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*handles, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())


def _pictures(page: pdfium.PdfPage, number: int) -> list[_Line]:
    """A scanned page among others cannot be read, but another scan in its place is noticed."""
    pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    data = b"".join(bytes(picture.get_data()) for picture in pictures)
    return [_Line(f"![A page with no text]({picture_name(data)})", number)] if data else []


def _without_page_furniture(pages: Sequence[Sequence[_Line]]) -> list[_Line]:
    """Page numbers go. A line that heads or ends most pages is kept once, at the start, where it splits no sentence."""
    printed = [sorted((line for line in lines if line.height), key=lambda line: line.top) for lines in pages]
    edges = {line for lines in printed for line in lines[:1] + lines[-1:]}
    # The numbering may start after a cover.
    offsets = Counter(int(number) - line.page for line in edges for number in re.findall(r"\b\d{1,4}\b", line.text))
    offset = max(offsets, key=lambda each: (offsets[each], -abs(each)), default=0) if len(pages) > 2 else 0
    is_numbered = offsets[offset] >= max(len(pages) / 2, min(len(pages), 2))

    def numberless(line: _Line) -> str:
        number = rf"(?i)(?<![\w.,])(?:page )?{line.page + offset}(?: ?(?:of|/) ?\d+)?(?![\w.,])"
        return re.sub(number, "", line.text).strip(" -–|") if is_numbered else line.text

    counts = Counter(numberless(line) for lines in pages for line in lines if line in edges)
    running = [text for text, count in counts.items() if text and count > max(len(pages) / 2, 1)]
    body = (line for lines in pages for line in lines if line not in edges or numberless(line) not in ("", *running))
    return [*(_Line(text, 0) for text in running), *body]


def _paragraphs(lines: Sequence[_Line]) -> str:
    parts = []
    for index, (line, following) in enumerate(pairwise(lines)):
        margin = max(each.right for each in lines[max(index - 8, 0) : index + 9])  # of this column
        parts += [line.text, " " if _wraps(line, following, margin) else "\n\n"]
    return "".join([*parts, *(last.text for last in lines[-1:]), "\n"])


def _wraps(line: _Line, following: _Line, margin: float) -> bool:
    """Whether a line ends only because the next word would not have fitted on it."""
    if not (line.height and following.height) or abs(line.height / following.height - 1) > SIZE_TOLERANCE:
        return False
    is_within_a_sentence = following.text[0] == "(" and not re.search(r"[.:;](?: and| or)?$", line.text)
    opens_an_item = _OPENS_AN_ITEM.match(following.text) and not is_within_a_sentence
    if opens_an_item or line.has_columns or following.has_columns:
        return False
    if line.page == following.page and line.bottom - following.top > PARAGRAPH_GAP * line.height:
        return following.text[0].islower()  # double spacing
    letter = abs(following.right - following.left) / len(following.text)
    is_full = line.right + (len(following.text.split()[0]) + 3) * letter > margin and len(line.text.split()) > 3
    return is_full or following.text[0].islower()


def _with_hyphens(text: str) -> str:
    """A hyphen at the end of a line was the typesetter's if the word stands elsewhere without it."""
    words = set(re.findall(r"\w+", text.lower()))
    broken = re.compile(rf"\b(\w+){_HYPHEN_AT_LINE_END}(\w+)")
    text = broken.sub(lambda word: ("" if (word[1] + word[2]).lower() in words else "-").join(word.groups()), text)
    return re.sub(_HYPHEN_AT_LINE_END, "-", text)
