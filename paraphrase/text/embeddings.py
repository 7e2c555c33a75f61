"""Vectors for words and sentences, from a small sentence encoder."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paraphrase.cache import Recent
from paraphrase.catalogue import EMBEDDER, MULTILINGUAL_EMBEDDER, HubModel
from paraphrase.core.lazy import once
from paraphrase.core.progress import Progress, silent
from paraphrase.core.settings import Settings
from paraphrase.inference.checkpoint import Checkpoint
from paraphrase.inference.network import CompiledNetwork
from paraphrase.resources import model_folder

Vectors = NDArray[np.float32]

DIMENSIONS = 384
TEXTS_AT_ONCE = 10_000  # bounds the memory that their tokens take
CACHED_WORDS = 40_000  # 61 MB


@dataclass(frozen=True)
class Encoder:
    base: HubModel
    most_tokens: int  # the length that its authors cut texts to
    tuned: Path | None = None  # weights that replace the base's
    exact: bool = False  # always fp32, since stored models learnt from its vectors


ENCODERS = {
    "minilm": Encoder(EMBEDDER, 256, exact=True),
    "requests": Encoder(EMBEDDER, 256, Path(__file__).parent / "data" / "requests-embedder.safetensors"),
    "multilingual": Encoder(MULTILINGUAL_EMBEDDER, 128),
}


class Embedder:
    """Rows have unit length and do not depend on what else is asked for. The encoder loads on first use."""

    def __init__(self, name: str = "minilm") -> None:
        self.name = name
        self._source = ENCODERS[name]
        self._precision = "fp32" if self._source.exact else Settings().precision or "int8"
        self._recent = Recent[str, Vectors](CACHED_WORDS)

    @once
    def revision(self) -> str:
        """Changes with the weights, so it can key stored vectors."""
        tuned = self._source.tuned
        return hashlib.sha256(tuned.read_bytes()).hexdigest() if tuned else self._source.base.revision

    def words(self, words: Sequence[str]) -> Vectors:
        """Static vectors: each word is encoded alone, from its tokens, so a misspelt one has a vector too."""
        # Copied, because a cached view would keep its whole batch alive.
        rows = self._recent.answers(words, lambda new: [row.copy() for row in self.sentences(new)])
        return np.array(rows, dtype=np.float32).reshape(-1, DIMENSIONS)

    def sentences(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """One row a text."""
        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            network = _network(self._source, self._precision)
            sequences = [network.tokeniser.encode(text).ids for text in texts[start : start + TEXTS_AT_ONCE]]
            done = start
            for places, sums in network.run_batches(sequences):
                vectors[start + np.array(places)] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
                done += len(places)
                progress("Embedding sentences", done, len(texts))
        return vectors


@cache
def _network(encoder: Encoder, precision: str) -> CompiledNetwork:
    network = CompiledNetwork(Checkpoint(model_folder(encoder.base.name), encoder.tuned), precision)
    network.tokeniser.enable_truncation(encoder.most_tokens)
    return network
