"""Read a document of running text from a person's file."""

import os

from paraphrase.errors import InputError
from paraphrase.files.formats.sheet import text_lines
from paraphrase.files.table import COMPRESSED, Upload, about_file, name_of, read_bytes

MAX_CHARACTERS = 50_000
MOST_BYTES = 4 * MAX_CHARACTERS + 4  # with a byte-order mark

_SAVE = "Save it as plain text or Markdown, in UTF-8."
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "an Office file or an archive",
    (b"%PDF-",): "a PDF file",
    (b"{\\rtf",): "an RTF file",
    COMPRESSED: "compressed",
}


def read_document(source: str | os.PathLike[str] | Upload) -> str:
    """The file's text with its line ends as they are, so that offsets count the file's own characters."""
    with about_file(name_of(source)):
        return _decoded(read_bytes(source, MOST_BYTES))


def _decoded(data: bytes) -> str:
    for signatures, kind in _NOT_TEXT.items():
        if data.startswith(signatures):
            raise InputError(f"it is {kind}. {_SAVE}")
    if len(data) > MOST_BYTES:
        raise InputError(f"it has more than {MAX_CHARACTERS:,} characters, which is the limit. Compare it in parts.")
    try:
        return "".join(text_lines(data)())
    except InputError as error:
        raise InputError(f"it is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE}") from error
