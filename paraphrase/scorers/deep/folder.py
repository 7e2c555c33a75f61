"""A trained model and its folder: a small JSON card, the weights, and any word vectors that came from a file."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from paraphrase.errors import UnavailableError
from paraphrase.scorers.deep.design import Design
from paraphrase.scorers.deep.space import Space
from paraphrase.scorers.deep.vectors import VectorTable
from paraphrase.text.embeddings import Vectors

FORMAT = 1
CARD_FILE = "deep.json"
WEIGHTS_FILE = "weights.safetensors"
VECTORS_FILE = "vectors.safetensors"


@dataclass(frozen=True)
class Card:
    design: Design
    threshold: float
    vectors: str  # the embedder's hub name, or the name of the file that the table came from
    has_table: bool = False


@dataclass(frozen=True)
class Model:
    card: Card
    weights: dict[str, Vectors]
    space: Space
    table: VectorTable | None = None


def save(model: Model, folder: Path) -> None:
    """The card is written last, so a folder that has one is complete."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CARD_FILE).unlink(missing_ok=True)
    (folder / VECTORS_FILE).unlink(missing_ok=True)
    save_file(model.weights | {"centre": model.space.centre, "axes": model.space.axes}, folder / WEIGHTS_FILE)
    if model.table:
        words = np.frombuffer(json.dumps(list(model.table.rows)).encode(), dtype=np.uint8)
        save_file({"words": words, "vectors": model.table.vectors}, folder / VECTORS_FILE)
    card = json.dumps({"format": FORMAT} | asdict(model.card), indent=2)
    (folder / CARD_FILE).write_text(card + "\n", encoding="utf-8")


def load(folder: Path) -> Model:
    card, table = read_card(folder), None
    with reading(folder):
        weights = load_file(folder / WEIGHTS_FILE)
        space = Space(weights.pop("centre"), weights.pop("axes"))
        if card.has_table:
            saved = load_file(folder / VECTORS_FILE)
            rows = {word: row for row, word in enumerate(json.loads(saved["words"].tobytes()))}
            table = VectorTable(card.vectors, rows, saved["vectors"])
    return Model(card, weights, space, table)


def read_card(folder: Path) -> Card:
    with reading(folder):
        fields = dict(json.loads((folder / CARD_FILE).read_text(encoding="utf-8")))
        if (found := fields.pop("format")) != FORMAT:
            raise UnavailableError(
                f"The model in {folder} has format {found}, and this version reads {FORMAT}. Upgrade the workbench."
            )
        design = fields.pop("design")
        return Card(Design(**design | {"features": tuple(design["features"])}), **fields)


def digest(folder: Path) -> str:
    """Changes whenever the weights or the kept vectors do."""
    whole = hashlib.sha256()
    with reading(folder):
        for name in [WEIGHTS_FILE, VECTORS_FILE] if read_card(folder).has_table else [WEIGHTS_FILE]:
            with (folder / name).open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:12]


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise UnavailableError(
            f"The model in {folder} is incomplete or damaged ({type(error).__name__}). "
            "Restore it from a backup, or train it again with `paraphrase train --recipe`."
        ) from error
