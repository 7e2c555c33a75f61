"""Vectors for words and sentences, from a small sentence encoder."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraphrase.cache import Recent
from paraphrase.catalogue import EMBEDDER, MULTILINGUAL_EMBEDDER, HubModel
from paraphrase.core.imports import import_models
from paraphrase.core.lanes import side_by_side
from paraphrase.core.lazy import once
from paraphrase.core.progress import Progress, silent
from paraphrase.resources import model_folder

Vectors = NDArray[np.float32]

DIMENSIONS = 384
BATCH_PIECES = 1_024
CACHED_WORDS = 40_000  # 61 MB


@dataclass(frozen=True)
class Encoder:
    base: HubModel
    most_tokens: int  # the length that its authors cut texts to
    tuned: Path | None = None  # weights that replace the base's


ENCODERS = {
    "minilm": Encoder(EMBEDDER, 256),
    "requests": Encoder(EMBEDDER, 256, Path(__file__).parent / "data" / "requests-embedder.safetensors"),
    "multilingual": Encoder(MULTILINGUAL_EMBEDDER, 128),
}

_at_hand: ContextVar[Mapping[str, Mapping[str, Vectors]]] = ContextVar("each embedder's vectors at hand")


@contextmanager
def reusing(vectors: Mapping[str, Vectors], embedder: str = "minilm") -> Iterator[None]:
    """In the body, on this thread, the named embedder does not encode these texts again, even inside a scorer."""
    token = _at_hand.set({**_at_hand.get({}), embedder: vectors})
    try:
        yield
    finally:
        _at_hand.reset(token)


class Embedder:
    """Rows have unit length and do not depend on what else is asked for. The encoder loads on first use."""

    def __init__(self, name: str = "minilm") -> None:
        self.name = name
        self._source = ENCODERS[name]
        self._recent = Recent[str, Vectors](CACHED_WORDS)

    @once
    def revision(self) -> str:
        """Changes with the weights, so it can key stored vectors."""
        tuned = self._source.tuned
        return hashlib.sha256(tuned.read_bytes()).hexdigest() if tuned else self._source.base.revision

    def words(self, words: Sequence[str]) -> Vectors:
        """Static vectors: each word is encoded alone, from its pieces, so a misspelt one has a vector too."""
        # Copied, because a cached view would keep its whole batch alive.
        rows = self._recent.answers(words, lambda new: [row.copy() for row in self.sentences(new)])
        return np.array(rows, dtype=np.float32).reshape(-1, DIMENSIONS)

    def sentences(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """One row a text. Texts of the same length are encoded together, so nothing is ever padded."""
        vectors, done = np.empty((len(texts), DIMENSIONS), dtype=np.float32), 0
        at_hand, by_length = _at_hand.get({}).get(self.name, {}), defaultdict(list)
        for row, text in enumerate(texts):
            if text in at_hand:
                vectors[row] = at_hand[text]
            else:
                by_length[len(self._pieces(text))].append(row)
        batches = [
            rows[start : start + BATCH_PIECES // length]
            for length, rows in sorted(by_length.items())
            for start in range(0, len(rows), BATCH_PIECES // length)
        ]
        encoded = side_by_side(lambda batch: self._encode([self._pieces(texts[row]) for row in batch]), batches)
        for batch, found in zip(batches, encoded, strict=True):
            vectors[batch] = found
            done += len(batch)
            progress("Embedding sentences", done, len(texts))
        return vectors

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokeniser.encode(text).ids)

    def _encode(self, pieces: list[list[int]]) -> Vectors:
        import torch

        with torch.inference_mode():
            states = self._encoder(input_ids=torch.tensor(pieces)).last_hidden_state
            return torch.nn.functional.normalize(states.mean(dim=1), dim=1).numpy()

    @once
    def _tokeniser(self) -> Any:
        from tokenizers import Tokenizer

        tokeniser = Tokenizer.from_file(str(model_folder(self._source.base.name) / "tokenizer.json"))
        tokeniser.no_padding()
        tokeniser.enable_truncation(self._source.most_tokens)
        tokeniser.encode_special_tokens = True  # a typed "[SEP]" is text
        return tokeniser

    @once
    def _encoder(self) -> Any:
        from safetensors.torch import load_file

        encoder = import_models().AutoModel.from_pretrained(model_folder(self._source.base.name), use_safetensors=True)
        if self._source.tuned:
            encoder.load_state_dict(load_file(self._source.tuned), strict=False)
        return encoder
