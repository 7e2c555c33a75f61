"""Graphs kept on disk beside the hub's models, so that only a model's first use has to prepare it."""

import hashlib
import logging
import os
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 2 * 2**30


def prepared_folder() -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "paraphrase")


def prepared(identity: str, build: Callable[[], bytes]) -> Path | bytes:
    """The file of the graph with this identity, built if it is missing or damaged. Its bytes if it cannot be kept."""
    folder, key = prepared_folder(), hashlib.sha256(identity.encode()).hexdigest()[:32]
    for file in folder.glob(f"{key}.*.onnx"):
        if _is_whole(file):
            with suppress(OSError):  # a read-only folder will do
                os.utime(file)
            return file

    graph = build()
    file = folder / f"{key}.{zlib.crc32(graph)}.onnx"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _make_room(folder, len(graph))
        _write(file, graph)
    except OSError as error:
        message = "A prepared model could not be saved in %s (%s), so every start prepares it again. Set HF_HOME."
        logging.getLogger("paraphrase").warning(message, folder, error.strerror)
        return graph
    return file


def _is_whole(file: Path) -> bool:
    checksum = 0
    with suppress(OSError), file.open("rb") as stream:
        while block := stream.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return file.suffixes[0] == f".{checksum}"


def _make_room(folder: Path, needed: int) -> None:
    """Delete the files that have gone unused for longest."""
    with suppress(FileNotFoundError):  # another process is doing the same
        for file in sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime, reverse=True):
            needed += file.stat().st_size
            if needed > MOST_BYTES:
                file.unlink()


def _write(file: Path, graph: bytes) -> None:
    draft = file.with_suffix(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(graph)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
