"""A network's design, and what it keeps beside its `model.json`: design, weights, and word vectors from a file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from paraphrase.errors import Remedy, UnavailableError
from paraphrase.scorers.deep.vectors import Space, VectorTable
from paraphrase.text.embeddings import Vectors

WIDTH = 64  # tokens of each text that the similarity matrix covers

LAYOUT_FILE = "deep.json"
WEIGHTS_FILE = "weights.safetensors"
VECTORS_FILE = "vectors.safetensors"


@dataclass(frozen=True)
class Design:
    """Which parts of the paper's architecture a network has, and how large they are.

    The defaults describe networks that were stored before a field existed, so they must never change.
    """

    sentences: bool  # section 4.1: CNN, LSTM, difference
    matrix: bool  # section 4.2: word similarities, convolved both ways
    features: tuple[int, ...] = ()  # section 4.3, by the paper's numbers
    pooled: bool = False  # the convolutions are pooled before the LSTM
    extras: bool = False  # not in the paper: see extras.py
    soft_partners: bool = False  # in the extras, words that match about equally well share the role of best match
    word_size: int = 64
    word_filters: int = 24  # of each width
    state_size: int = 24
    matrix_filters: int = 16
    hidden_size: int = 32


SENTMOD = Design(
    sentences=True, matrix=False, pooled=True, word_size=384, word_filters=256, state_size=512, hidden_size=64
)
DESIGNS = {
    "sentmod": SENTMOD,
    "pairwise": Design(sentences=False, matrix=True),
    "deep": replace(SENTMOD, matrix=True),
    "augdeep": replace(SENTMOD, matrix=True, features=(1, 2, 3, 4, 5, 6, 7)),
}
PAPERS_RECIPES = [f"{name}-{corpus}" for name in DESIGNS for corpus in ("msrpc", "pit")]


@dataclass(frozen=True)
class Layout:
    design: Design
    vectors: str  # the embedder's name, or the name of the file that the table came from
    has_table: bool = False


@dataclass(frozen=True)
class DeepModel:
    layout: Layout
    weights: dict[str, Vectors]
    space: Space
    table: VectorTable | None = None


def save(model: DeepModel, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / VECTORS_FILE).unlink(missing_ok=True)
    save_file(model.weights | {"centre": model.space.centre, "axes": model.space.axes}, folder / WEIGHTS_FILE)
    if model.table:
        words = np.frombuffer(json.dumps(list(model.table.rows)).encode(), dtype=np.uint8)
        save_file({"words": words, "vectors": model.table.vectors}, folder / VECTORS_FILE)
    (folder / LAYOUT_FILE).write_bytes(TypeAdapter(Layout).dump_json(model.layout, indent=2) + b"\n")


def load(folder: Path) -> DeepModel:
    layout, table = read_layout(folder), None
    with reading(folder):
        weights = load_file(folder / WEIGHTS_FILE)
        space = Space(weights.pop("centre"), weights.pop("axes"))
        if layout.has_table:
            saved = load_file(folder / VECTORS_FILE)
            rows = {word: row for row, word in enumerate(json.loads(saved["words"].tobytes()))}
            table = VectorTable(layout.vectors, rows, saved["vectors"])
    return DeepModel(layout, weights, space, table)


def read_layout(folder: Path) -> Layout:
    with reading(folder):
        return TypeAdapter(Layout).validate_json((folder / LAYOUT_FILE).read_bytes())


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise UnavailableError(
            f"The model in {folder} is incomplete or damaged ({type(error).__name__}).",
            Remedy("restore it from a backup"),
            Remedy("train it again", ("recipe",)),
        ) from error
