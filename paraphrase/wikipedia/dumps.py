"""Stream the titles and texts of articles out of a dump, a little at a time."""

import bz2
import gzip
import re
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mwparserfromhell
import pyarrow
import pyarrow.parquet

from paraphrase.catalogue import DUMPS, DUMPS_URL, File
from paraphrase.core.progress import Progress
from paraphrase.errors import InputError
from paraphrase.resources import Resources

Articles = Generator[tuple[str, str], None, None]

MAX_PAGE_BYTES = 32 * 2**20  # MediaWiki's own limit is 2 MiB of text.

_NOTE = "Indexing articles"
_CHUNK = 2**16
_UNPACKERS: dict[bytes, Any] = {b"BZ": bz2.open, b"\x1f\x8b": gzip.open}  # by a file's first bytes


def read(path: Path, progress: Progress) -> Articles:
    """From MediaWiki XML (plain, bz2 or gz), a Parquet file, or a folder of Parquet files."""
    files = sorted(path.rglob("*.parquet")) if path.is_dir() else [path]
    if not path.exists() or not files:
        raise InputError(
            f"There is no dump at {path}. Give an XML dump, a Parquet file or a folder of them, "
            f"or one of these names: {', '.join(DUMPS)}."
        )
    for number, file in enumerate(files):
        yield from _read_file(file, _share(progress, number, len(files)))


def fetch(name: str, resources: Resources, progress: Progress) -> Articles:
    """A dump of the catalogue, from the hub or the mirror. Only one part is on the disk at a time."""
    dump = DUMPS[name]
    for number, part in enumerate(dump.paths()):
        share = _share(progress, number, dump.parts)
        file = File(f"wikipedia/{part}", f"{DUMPS_URL}/{part}", dump.sha256 or "", size=0)
        path = resources.retrieve(file, "Wikipedia", f"wiki index {name}", share)
        try:
            yield from _read_file(path, share)
        finally:
            path.unlink(missing_ok=True)


def _share(progress: Progress, number: int, parts: int) -> Progress:
    def report(note: str, done: float = 0, total: float | None = None) -> None:
        progress(note, number + (done / total if total else 0), parts)

    return report


def _read_file(path: Path, progress: Progress) -> Articles:
    with path.open("rb") as file:
        reader = _read_parquet if file.read(4) == b"PAR1" else _read_xml
    try:
        yield from reader(path, progress)
    except (ElementTree.ParseError, pyarrow.ArrowException, zlib.error, EOFError, OSError, ValueError) as error:
        raise InputError(
            f"{path.name} cannot be read as a Wikipedia dump ({error}). "
            "Give a whole MediaWiki XML export, or Parquet with a text column."
        ) from error


def _read_parquet(path: Path, progress: Progress) -> Articles:
    # Without a buffer size and with read-ahead, pyarrow holds whole columns of a row group.
    with pyarrow.parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        if "text" not in file.schema_arrow.names:
            raise ValueError("it has no column named text")
        done = 0
        for batch in file.iter_batches(batch_size=256, columns=["title", "text"], use_threads=False):
            progress(_NOTE, done, file.metadata.num_rows)
            done += batch.num_rows
            yield from ((str(row.get("title") or ""), str(row["text"])) for row in batch.to_pylist() if row["text"])


def _read_xml(path: Path, progress: Progress) -> Articles:
    size = path.stat().st_size
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    root, unfinished = None, 0
    with path.open("rb") as file:
        unpack = _UNPACKERS.get(file.peek(2)[:2])
        stream = unpack(file) if unpack else file
        while chunk := stream.read(_CHUNK):
            progress(_NOTE, file.tell(), size)
            if (unfinished := unfinished + len(chunk)) > MAX_PAGE_BYTES:
                raise ValueError(f"a page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
            parser.feed(chunk)
            for event, element in parser.read_events():
                root = element if root is None else root
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    yield from _article(element)
                    root.clear()  # or the tree would keep every page
                    unfinished = 0
        parser.close()


def _article(page: ElementTree.Element) -> Articles:
    revisions = page.findall("{*}revision/{*}text")
    markup = revisions[-1].text if revisions else None
    if markup and page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
        yield page.findtext("{*}title", ""), _plain(markup)


def _plain(markup: str) -> str:
    """What a reader of the article sees, without templates and footnotes."""
    markup = re.sub(r"<ref\b[^<>]*/>|<ref\b[^<>]*>[^<]*</ref>", " ", markup)
    return str(mwparserfromhell.parse(markup, skip_style_tags=True).strip_code())
