"""A Word file as Markdown, with its tracked changes accepted."""

import io
import re
import zipfile
from typing import Any

import mammoth

from paraphrase.errors import InputError
from paraphrase.files.html import picture_name, read_html

MAX_UNPACKED_MEGABYTES = 200
MAX_TEXT_MEGABYTES = 20  # of XML, which is far more than the longest document takes

_STYLES = "p[style-name='Title'] => h1:fresh"
_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
# Mammoth leaves these out with all their text, so each is renamed to an element that it reads.
_RENAMED = [
    (re.compile(pattern), name)
    for pattern, name in [
        (rb"(</?)m:(?=[rt][\s/>])", rb"\1w:"),  # an equation's symbols
        (rb"(</?)(?:m:\w+|w:(?:fldSimple|dir|bdo|ruby|rubyBase|rt))(?=[\s/>])", rb"\1w:smartTag"),
        (rb"(</?)w:dstrike(?=[\s/>])", rb"\1w:strike"),
    ]
]
# Parts that it does not open: the page's margins, diagrams and charts.
_OTHER_PARTS = re.compile(r"word/(?:header\d*|footer\d*|diagrams/data\d*|charts/chart\d*)\.xml")
_PAGE_NUMBER = re.compile(
    r'<w:fldSimple[^>]*PAGE.*?</w:fldSimple>|<w:instrText[^>]*>[^<]*PAGE.*?w:fldCharType="end"', re.DOTALL
)


def read_word(data: bytes) -> str:
    try:
        parts = _parts(data)
        body = mammoth.convert_to_html(
            _for_mammoth(parts),
            style_map=_STYLES,
            include_embedded_style_map=False,  # one could tell it to leave text out
            convert_image=mammoth.images.img_element(_picture),
        ).value
    except InputError:
        raise
    except Exception as error:  # zipfile, expat and mammoth each have their own
        raise InputError("it is a damaged Word file. Open it in Word and save it again.") from error
    body = re.sub(r'<a href="#(?:foot|end)note-ref-[^"]*">↑</a>', "", body)  # mammoth's way back from a note
    body = re.sub(r'<a href="#[^"]*"', "<a", body)  # Word names its bookmarks anew
    others = [line for name in sorted(parts) if _OTHER_PARTS.fullmatch(name) for line in _paragraphs(parts[name])]
    return read_html("".join(f"<p>{line}</p>" for line in dict.fromkeys(others)) + body)


def _parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {entry.filename: entry.file_size / 2**20 for entry in archive.infolist()}
        if not any(name.startswith("word/document") for name in sizes):
            raise InputError("it is an archive or an Office file, but not a Word document. Save it as .docx or PDF.")
        xml = sum(size for name, size in sizes.items() if name.endswith(".xml"))
        if sum(sizes.values()) > MAX_UNPACKED_MEGABYTES or xml > MAX_TEXT_MEGABYTES:
            raise InputError("it unpacks to more than can be read. Compare it in parts.")
        return {name: archive.read(name) for name in sizes}


def _for_mammoth(parts: dict[str, bytes]) -> io.BytesIO:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            for pattern, replacement in _RENAMED if _TEXT_PARTS.fullmatch(name) else ():
                content = pattern.sub(replacement, content)
            archive.writestr(name, content)
    return file


def _picture(image: Any) -> dict[str, str]:
    with image.open() as file:
        return {"src": picture_name(file.read())}


def _paragraphs(part: bytes) -> list[str]:
    """As HTML. A chart is one paragraph of its labels and values."""
    xml = re.sub(r"<w:tab/>|</c:v>", "<w:t> </w:t>", _PAGE_NUMBER.sub("", part.decode(errors="replace")))
    texts = ("".join(re.findall(r"<(?:[wa]:t|c:v)(?: [^>]*)?>([^<]*)", each)) for each in re.split(r"</[wa]:p>", xml))
    return [text.strip() for text in texts if text.strip()]
