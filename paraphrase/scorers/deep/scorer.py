"""A trained model as a scorer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from paraphrase.core.lazy import once
from paraphrase.core.pair import Pair
from paraphrase.scorers import Scores, probabilities
from paraphrase.scorers.deep.features import ADJECTIVES
from paraphrase.scorers.deep.inputs import CHUNK_PAIRS, Reader, SimilarityMatrix
from paraphrase.scorers.deep.model import DeepModel, Layout, load, read_layout, reading
from paraphrase.scorers.models import Model

if TYPE_CHECKING:
    from paraphrase.scorers.deep.network import DeepParaphrase
    from paraphrase.text.analyser import Analyser
    from paraphrase.text.embeddings import Embedder

REVISION = 1  # Raise it when the same weights would give other scores: it retires cached ones.


class DeepScorer:
    def __init__(self, model: Model, analyser: Analyser, embedder: Embedder) -> None:
        self.name, self.threshold = model.name, model.record.threshold
        self._scale, self._offset = model.record.scale, model.record.offset
        self._folder, self._digest = model.verified().folder, model.record.digest[:12]
        self._analyser = analyser
        self._embedder = embedder

    @property
    def signature(self) -> str:
        nouns = f"|nouns:{self._analyser.nouns.signature}" if ADJECTIVES in self._layout.design.features else ""
        return f"{self.name}|code:{REVISION}|weights:{self._digest}|vectors:{self._layout.vectors}{nouns}"

    def score(self, pairs: Sequence[Pair]) -> Scores:
        log_odds = np.empty(len(pairs))
        for start in range(0, len(pairs), CHUNK_PAIRS):
            chunk = slice(start, start + CHUNK_PAIRS)
            log_odds[chunk] = self._network.log_odds(self._reader.read(pairs[chunk]))
        return probabilities(log_odds, self._scale, self._offset)

    def matrix(self, pair: Pair) -> SimilarityMatrix:
        """The word similarities that the network convolves."""
        return self._reader.matrix(pair)

    @once
    def _layout(self) -> Layout:
        return read_layout(self._folder)

    @once
    def _model(self) -> DeepModel:
        return load(self._folder)

    @once
    def _reader(self) -> Reader:
        model = self._model
        return Reader(self._analyser, self._embedder, model.table or self._embedder, model.space, model.layout.design)

    @once
    def _network(self) -> DeepParaphrase:
        from paraphrase.scorers.deep.network import DeepParaphrase

        with reading(self._folder):
            return DeepParaphrase.restore(self._model.layout.design, self._model.weights)
