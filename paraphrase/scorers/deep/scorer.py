"""A trained model as a scorer."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from paraphrase.core.lazy import once
from paraphrase.core.pair import Pair
from paraphrase.scorers import Scores
from paraphrase.scorers.deep.design import DESIGNS
from paraphrase.scorers.deep.features import ADJECTIVES
from paraphrase.scorers.deep.folder import Card, Model, digest, load, read_card, reading
from paraphrase.scorers.deep.inputs import CHUNK_PAIRS, Reader, SimilarityMatrix

if TYPE_CHECKING:
    from paraphrase.scorers.deep.network import DeepParaphrase
    from paraphrase.text import Analyser
    from paraphrase.text.embeddings import Embedder

VERSION = 1  # Raise it when the same weights would give other scores: it retires cached ones.
SHIPPED = {name: Path(__file__).parent / "shipped" / name for name in DESIGNS}


class DeepScorer:
    def __init__(self, name: str, folder: Path, analyser: Analyser, embedder: Embedder) -> None:
        self.name = name
        self._folder = folder
        self._analyser = analyser
        self._embedder = embedder

    @property
    def threshold(self) -> float:
        return self._card.threshold

    @property
    def signature(self) -> str:
        nouns = f"|nouns:{self._analyser.nouns.source}" if ADJECTIVES in self._card.design.features else ""
        version = f"|version:{VERSION}" if VERSION > 1 else ""  # the first version's scores are stored without it
        return f"{self.name}{version}|weights:{self._digest}|vectors:{self._card.vectors}{nouns}"

    def score(self, pairs: Sequence[Pair]) -> Scores:
        scores = np.empty(len(pairs))
        for start in range(0, len(pairs), CHUNK_PAIRS):
            chunk = slice(start, start + CHUNK_PAIRS)
            scores[chunk] = self._network.probabilities(self._reader.read(pairs[chunk]))
        return scores

    def matrix(self, pair: Pair) -> SimilarityMatrix:
        """The word similarities that the network convolves."""
        return self._reader.matrix(pair)

    @once
    def _card(self) -> Card:
        return read_card(self._folder)

    @once
    def _digest(self) -> str:
        return digest(self._folder)

    @once
    def _model(self) -> Model:
        return load(self._folder)

    @once
    def _reader(self) -> Reader:
        model = self._model
        return Reader(self._analyser, self._embedder, model.table or self._embedder, model.space, model.card.design)

    @once
    def _network(self) -> DeepParaphrase:
        from paraphrase.scorers.deep.network import DeepParaphrase

        with reading(self._folder):
            return DeepParaphrase.restore(self._model.card.design, self._model.weights)
