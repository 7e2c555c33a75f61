"""From a transformer's logits to log-odds. Importing it and reading its signature load nothing."""

from __future__ import annotations

import logging
from collections.abc import MutableMapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.resources import cached_model
from paraphrase.scorers import Scores, TextVectors
from paraphrase.scorers.models import Model
from paraphrase.scorers.transformer import hub
from paraphrase.scorers.transformer.engine import Engine, compiles, engine_for, has_gpu
from paraphrase.scorers.transformer.spelling import spelt
from paraphrase.text.embeddings import Embedder

Relation = Literal["a says more", "b says more", "contradiction"]
Memory = MutableMapping[tuple[str, Pair], Scores]  # logits, by the transformer's signature and the pair in one order

SURE = 0.8  # of a relation, in both orders

_RELATIONS: dict[tuple[str, ...], Relation] = {
    ("entailment", "neutral"): "a says more",
    ("neutral", "entailment"): "b says more",
    ("contradiction", "contradiction"): "contradiction",
}


def best_precision() -> str:
    return "fp32" if has_gpu() else "int8"


def cosines(pairs: Sequence[Pair], embedder: str = "minilm", known: TextVectors | None = None) -> Scores:
    """`known` holds vectors that this embedder has made already."""
    texts = dict.fromkeys(text for pair in pairs for text in pair)
    vectors = {text: known[text] for text in texts if known and text in known}
    if new := [text for text in texts if text not in vectors]:
        vectors.update(zip(new, Embedder(embedder).sentences(new), strict=True))
    return np.array([vectors[a].astype(float) @ vectors[b].astype(float) for a, b in pairs], dtype=np.float64)


class Transformer:
    """It reads each pair in the order given. Models with the same weights can share one `memory`."""

    def __init__(self, model: Model, precision: str | None = None, memory: Memory | None = None) -> None:
        self._model, self._memory = model, memory
        if model.record.kind == "embedder":
            precision = "fp32"
        # A model straight from the hub gives its published numbers, unless int8 is asked for.
        self._precision = precision or (best_precision() if model.record.digest else "fp32")

    @property
    def signature(self) -> str:
        record = self._model.record
        base = Path(str(record.base)).name if Path(str(record.base)).is_absolute() else record.base
        parts = {
            "base": f"{base}@{record.revision[:12]}" if record.revision else base,
            "weights": record.digest[:12],
            "precision": self._precision if self._can_be_int8() else "fp32",
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items() if value)

    def _can_be_int8(self) -> bool:
        """A base from the catalogue always can, and need not be downloaded to tell."""
        record = self._model.record
        folder = record.revision and cached_model(str(record.base), record.revision)
        return not folder or compiles(self._model, folder)

    @property
    def engine(self) -> Engine:
        return engine_for(self._model, self._precision)

    def log_odds(self, pairs: Sequence[Pair]) -> Scores:
        """Of "same" or, for a model of entailment, of "the second text follows from the first"."""
        if not pairs:
            return np.zeros(0)
        logits = self._logits(pairs)
        if self._model.record.head == "request" or logits.shape[1] == 1:
            return logits[:, -1]
        classes = self.engine.classes
        match = hub.matching_class(self._model.name, classes)
        others = [index for index in range(len(classes)) if index != match]
        return np.asarray(logits[:, match] - np.logaddexp.reduce(logits[:, others], axis=1))

    def relation(self, pair: Pair) -> Relation | None:
        """How the texts relate, where a model of entailment is sure of both orders."""
        classes = self.engine.classes
        logits = self._logits([pair, pair.swapped()])[:, : len(classes)]
        chances = np.exp(logits.max(axis=1) - np.logaddexp.reduce(logits, axis=1))
        found = tuple(classes[index] for index in logits.argmax(axis=1))
        return _RELATIONS.get(found) if chances.min() >= SURE else None

    def is_cut(self, pair: Pair) -> bool:
        """Only a base from outside the catalogue has a revision, and only such a base may have a longest text."""
        is_cut = self._model.record.revision is not None and self.engine.is_cut(min(pair, pair.swapped()))
        if is_cut:  # for those who see only scores
            logging.getLogger("paraphrase").warning(
                "A text is too long for %s, so its end was left out.", self._model.name
            )
        return is_cut

    def unknown(self, pair: Pair) -> list[str]:
        """What is outside the vocabulary, unless both texts have the very same. Emoji are read by their names."""
        if all(text.isascii() for text in pair) and self._model.record.revision is None:
            return []
        a, b = (self.engine.unknown(text) for text in spelt(pair, is_unknown=lambda character: False))
        return [] if a == b else list(dict.fromkeys(a + b))

    def _logits(self, pairs: Sequence[Pair]) -> Scores:
        memory, signature = {} if self._memory is None else self._memory, self.signature
        rows = {pair: row for pair in pairs if (row := memory.get((signature, pair))) is not None}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in rows]:
            rows.update(zip(new, self.engine.logits(new), strict=True))
            memory.update({(signature, pair): rows[pair] for pair in new})
        return np.array([rows[pair] for pair in pairs])
