"""Vectors for words and sentences, from one small sentence encoder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraphrase.catalogue import EMBEDDER
from paraphrase.core.imports import import_models
from paraphrase.core.lanes import side_by_side
from paraphrase.core.lazy import once
from paraphrase.core.progress import Progress, silent
from paraphrase.resources import model_folder
from paraphrase.text.recent import Recent

Vectors = NDArray[np.float32]

DIMENSIONS = 384
MAX_PIECES = 256  # the length that the encoder's authors cut texts to
BATCH_PIECES = 1_024
CACHED_WORDS = 40_000  # 61 MB

_at_hand: ContextVar[Mapping[str, Vectors]] = ContextVar("vectors at hand")


@contextmanager
def reusing(vectors: Mapping[str, Vectors]) -> Iterator[None]:
    """In the body, on this thread, no embedder encodes these texts again: not even one deep inside a scorer."""
    token = _at_hand.set(vectors)
    try:
        yield
    finally:
        _at_hand.reset(token)


class Embedder:
    """Rows have unit length and do not depend on what else is asked for. The encoder loads on first use."""

    name = EMBEDDER.name

    def __init__(self) -> None:
        self._recent = Recent[Vectors](CACHED_WORDS)

    def words(self, words: Sequence[str]) -> Vectors:
        """Static vectors: each word is encoded alone, from its pieces, so a misspelt one has a vector too."""
        # Copied, because a cached view would keep its whole batch alive.
        rows = self._recent.answers(words, lambda new: [row.copy() for row in self.sentences(new)])
        return np.array(rows, dtype=np.float32).reshape(-1, DIMENSIONS)

    def sentences(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """One row a text. Texts of the same length are encoded together, so nothing is ever padded."""
        vectors, done = np.empty((len(texts), DIMENSIONS), dtype=np.float32), 0
        at_hand, by_length = _at_hand.get({}), defaultdict(list)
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

        tokeniser = Tokenizer.from_file(str(model_folder(self.name) / "tokenizer.json"))
        tokeniser.no_padding()
        tokeniser.enable_truncation(MAX_PIECES)
        tokeniser.encode_special_tokens = True  # a typed "[SEP]" is text
        return tokeniser

    @once
    def _encoder(self) -> Any:
        return import_models().AutoModel.from_pretrained(model_folder(self.name), use_safetensors=True)
