"""The committed predictions of shipped scorers: a file for each signature, holding digests and numbers, no text."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraphrase.scorers import Scorer, Scores

DATA = Path(__file__).parent / "data"
# Decimal, so that a score of exactly 0.7 still meets a threshold of 0.7; float32 would put it below.
MILLIONTHS = 1_000_000


class Shipped:
    def __init__(self, folder: Path = DATA / "predictions") -> None:
        self.folder = folder

    def get(self, signature: str, keys: Sequence[str]) -> Scores:
        """The score for each `Pair.key()`, NaN where there is none."""
        return self._column("millionths", signature, keys) / MILLIONTHS

    def overrides(self, signature: str, keys: Sequence[str]) -> Scores:
        """As `Predictions.overrides`, but NaN where there is none."""
        return self._column("overrides", signature, keys)

    def put(self, scorer: Scorer, keys: Sequence[str], scores: Scores, overrides: Scores | None = None) -> Path:
        """Replace the file of this scorer's signature."""
        known, first = np.unique(_shortened(keys), return_index=True)
        columns: dict[str, Any] = {"keys": known, "millionths": np.rint(scores[first] * MILLIONTHS).astype(np.uint32)}
        if overrides is not None and overrides.any():
            columns["overrides"] = overrides[first].astype(np.int8)
        path = self.folder / f"{scorer.name}.{_digest(scorer.signature)}.npz"
        self.folder.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(path, signature=scorer.signature, **columns)
        return path

    def signatures(self, name: str) -> dict[Path, str]:
        """The files that a scorer of this name wrote, with the signature that it had then."""
        found = {}
        for path in sorted(self.folder.glob(f"{name}.*.npz")):
            with np.load(path) as file:
                found[path] = str(file["signature"])
        return found

    def _column(self, name: str, signature: str, keys: Sequence[str]) -> Scores:
        for path in self.folder.glob(f"*.{_digest(signature)}.npz"):
            with np.load(path) as file:
                if name in file:
                    known, wanted = file["keys"], _shortened(keys)
                    places = np.searchsorted(known, wanted).clip(max=len(known) - 1)
                    return np.where(known[places] == wanted, file[name][places], np.nan)
        return np.full(len(keys), np.nan)


def _digest(signature: str) -> str:
    return hashlib.blake2b(signature.encode(), digest_size=8).hexdigest()


def _shortened(keys: Sequence[str]) -> NDArray[np.uint64]:
    return np.array([int(key[:16], 16) for key in keys], dtype=np.uint64)
