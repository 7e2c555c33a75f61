"""Read a document of running text from a person's file. Word, HTML and PDF come back as Markdown."""

import os
import re
from pathlib import Path

from paraphrase.errors import InputError
from paraphrase.files.table import COMPRESSED, Upload, about_file, find_encoding, name_of, read_bytes

MAX_CHARACTERS = 500_000
MAX_MEGABYTES = 50  # pictures and fonts make a file far larger than its text
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
CONVERTED = (".docx", ".pdf", *HTML_SUFFIXES)

_SAVE = "Save it as Word (.docx), PDF, HTML, Markdown or plain text."
_OTHER_FORMATS = {
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file",
    (b"{\\rtf",): "an RTF file",
    COMPRESSED: "compressed",
}
_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*-->\s*)*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)


def read_document(source: str | os.PathLike[str] | Upload) -> str:
    """A text file keeps its line ends, so that offsets count the file's own characters."""
    name = name_of(source)
    with about_file(name):
        text = _text(read_bytes(source, MAX_MEGABYTES * 2**20), Path(name).suffix.lower())
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"it has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. Compare it in parts."
            )
        return text


def as_markdown(text: str, *, is_html: bool = False) -> str:
    """A web page is converted. Any other text is returned as it is."""
    if not (is_html or _WEB_PAGE.match(text)):
        return text
    from paraphrase.files.html import read_html

    return read_html(text)


def _text(data: bytes, suffix: str) -> str:
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InputError(f"it is larger than {MAX_MEGABYTES} MB, which is the limit. Compare it in parts.")
    if data.startswith(b"PK\x03\x04"):
        from paraphrase.files.word import read_word

        return read_word(data)
    if data.startswith(b"%PDF-"):
        from paraphrase.files.pdf import read_pdf

        return read_pdf(data)
    for signatures, kind in _OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise InputError(f"it is {kind}. {_SAVE}")
    try:
        text = "".join(find_encoding(data).lines(data))
    except InputError as error:
        raise InputError(f"it is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE}") from error
    return as_markdown(text, is_html=suffix in HTML_SUFFIXES)
