"""The scorer of every transformer. Importing it and reading its signature load nothing."""

from __future__ import annotations

import platform
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from paraphrase.catalogue import MULTILINGUAL_BASE
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.core.sentences import identity
from paraphrase.documents import long_pairs
from paraphrase.documents.judging import IN_DOUBT
from paraphrase.documents.report import Diff, compare_documents
from paraphrase.scorers import Scorer, Scores
from paraphrase.scorers.ceiling import DIFFERENT, DOUBTFUL, capping, ceiling
from paraphrase.scorers.models import Model
from paraphrase.scorers.second_look import is_close, with_second_look
from paraphrase.scorers.transformer import hub
from paraphrase.text import values
from paraphrase.text.differences import differ_plainly
from paraphrase.text.embeddings import Embedder

if TYPE_CHECKING:
    from torch import Tensor

    from paraphrase.scorers.transformer.engine import Engine

Relation = Literal["a says more", "b says more", "contradiction"]

REVISION = 2  # raise it when a change to the code changes a score
SURE = 0.8  # of a relation, in both orders

_RELATIONS: dict[tuple[str, ...], Relation] = {
    ("entailment", "neutral"): "a says more",
    ("neutral", "entailment"): "b says more",
    ("contradiction", "contradiction"): "contradiction",
}
_embedder = Embedder()


@cache
def best_precision() -> str:
    """int8 on an x86 processor; fp32 on a GPU and on other processors."""
    if shutil.which("nvidia-smi"):  # asked first, since importing torch takes seconds
        import torch

        if torch.cuda.is_available():
            return "fp32"
    return "int8" if platform.machine().lower() in ("x86_64", "amd64") else "fp32"


def probabilities(log_odds: Scores, scale: float, offset: float) -> Scores:
    return np.asarray(0.5 + np.tanh((scale * log_odds + offset) / 2) / 2)  # a sigmoid that cannot overflow


def cosines(pairs: Sequence[Pair]) -> Scores:
    vectors = _embedder.sentences([text for pair in pairs for text in pair]).astype(float)
    return np.asarray((vectors[0::2] * vectors[1::2]).sum(axis=1))


class NeuralScorer:
    def __init__(
        self,
        model: Model,
        precision: str | None = None,
        threshold: float | None = None,
        *,
        looks_again: bool = True,
    ) -> None:
        self.model = model
        self._looks_again = looks_again
        self.name = model.name
        self.threshold = model.record.threshold if threshold is None else threshold
        # A model straight from the hub gives its published numbers, unless int8 is asked for.
        self._precision = precision or (best_precision() if model.record.digest else "fp32")
        is_ours = not model.name.startswith(hub.PREFIX)
        self._reads_values = is_ours and model.record.base != MULTILINGUAL_BASE.name  # 1.500 is 1,500 in German
        self._aligns = is_ours and model.record.question == "facts"
        self._sets_aside = is_ours and model.record.question == "point"

    def at(self, threshold: float) -> NeuralScorer:
        return NeuralScorer(self.model, self._precision, threshold, looks_again=self._looks_again)

    def without_second_look(self) -> NeuralScorer:
        return NeuralScorer(self.model, self._precision, self.threshold, looks_again=False)

    @property
    def signature(self) -> str:
        record = self.model.record
        base = Path(str(record.base)).name if Path(str(record.base)).is_absolute() else record.base
        parts = {
            "code": REVISION,
            "base": f"{base}@{record.revision[:12]}" if record.revision else base,
            "weights": record.digest[:12],
            "reads": f"{record.head},{record.orders}",
            "values": self._reads_values and f"{values.REVISION},{record.question}",
            "sentences": (self._aligns or self._sets_aside) and long_pairs.REVISION,
            "cosine": record.cosine_weight,
            "calibration": f"{record.scale:.4f}{record.offset:+.4f}",
            "precision": self._precision,
        }
        signature = "|".join(["neural", *(f"{key}:{value}" for key, value in parts.items() if value)])
        if self._precision != "int8" or not self._looks_again:
            return signature
        return with_second_look(signature, record.threshold, self.threshold)

    def logits(self, pairs: Sequence[Pair], *, fine: bool = False) -> Tensor:
        """The network's pass, which scorers with the same weights can share."""
        return self.engine.logits(self._as_read(pairs), self.model.record.orders, fine=fine)

    def log_odds(self, pairs: Sequence[Pair], logits: Tensor | None = None) -> Scores:
        """Before calibration."""
        record = self.model.record
        log_odds = self.engine.network.log_odds(self.logits(pairs) if logits is None else logits, record)
        found: Scores = log_odds.double().numpy()
        return found + record.cosine_weight * cosines(self._as_read(pairs)) if record.cosine_weight else found

    def score(self, pairs: Sequence[Pair], logits: Tensor | None = None) -> Scores:
        scores, whole = np.zeros(len(pairs)), []
        for index, pair in enumerate(pairs):
            if self.takes_apart(pair):
                scores[index] = self.diff(min(pair), max(pair)).score
            else:
                whole.append(index)
        scores[whole] = self.score_whole([pairs[index] for index in whole], None if logits is None else logits[whole])
        return scores

    def takes_apart(self, pair: Pair) -> bool:
        """Facts are compared sentence by sentence, since one change is lost in a long text."""
        return self._aligns and long_pairs.has_pieces(pair)

    def diff(self, a: str, b: str, progress: Progress = silent) -> Diff:
        return compare_documents(a, b, self, lambda texts: _embedder.sentences(texts, progress), progress)

    def follows(self, pairs: Sequence[Pair]) -> Scores:
        """The chance that each pair's second text follows from its first."""
        record, read = self.model.record, self._as_read(pairs)
        both = self.engine.network.order_log_odds(self.logits(pairs), record.head).double().numpy()
        log_odds = np.where([pair > pair.swapped() for pair in read], both[:, -1], both[:, 0])  # from the sorted order
        if record.cosine_weight:
            log_odds += record.cosine_weight * cosines(read)
        return probabilities(log_odds, record.scale, record.offset)

    def score_whole(self, pairs: Sequence[Pair], logits: Tensor | None = None) -> Scores:
        if not pairs:
            return np.zeros(0)
        record = self.model.record
        scores = probabilities(self.log_odds(pairs, logits), record.scale, record.offset)
        ceilings = np.array([self.ceiling(pair) for pair in pairs])
        scores = np.minimum(scores, ceilings)
        close = np.flatnonzero(is_close(scores, record.threshold) | is_close(scores, self.threshold)).tolist()
        if close and self._looks_again and self.engine.rounds:
            again = [pairs[index] for index in close]
            scores[close] = probabilities(
                self.log_odds(again, self.logits(again, fine=True)), record.scale, record.offset
            )
        scores[[identity(a) == identity(b) for a, b in self._as_read(pairs)]] = 1
        scores = np.minimum(scores, ceilings)
        if self._aligns and self._reads_values:  # the network is lenient with "if" for "only if"; the rules are not
            for index in np.flatnonzero((scores > 0.5) & (scores < IN_DOUBT)).tolist():
                if differ_plainly(pairs[index]):
                    scores[index] = 1 - scores[index]
        return np.asarray(scores)

    def ceiling(self, pair: Pair) -> float:
        """Below 1 where the texts give two values for one thing."""
        own = long_pairs.without_shared(pair) if self._sets_aside else pair
        return ceiling(own, self.model.record.question) if self._reads_values else 1

    def relation(self, pair: Pair, logits: Tensor | None = None) -> Relation | None:
        """How the texts relate, where a model that requires entailment both ways is sure of both."""
        classes = self.engine.network.classes
        if self.model.record.orders != "least" or self.takes_apart(pair):
            return None
        both = (self.logits([pair]) if logits is None else logits)[0, :, : len(classes)]
        chances, best = both.softmax(dim=1).max(dim=1)
        found = [classes[index] for index in best.tolist()]
        if (read := self._as_read([pair])[0]) > read.swapped():  # the logits are in the sorted order
            found.reverse()
        return _RELATIONS.get(tuple(found)) if chances.min() >= SURE else None

    @property
    def engine(self) -> Engine:
        from paraphrase.scorers.transformer.engine import engine_for

        return engine_for(self.model, self._precision)

    def _as_read(self, pairs: Sequence[Pair]) -> Sequence[Pair]:
        if self._sets_aside:
            pairs = [long_pairs.without_shared(pair) for pair in pairs]
        return [values.in_one_spelling(pair) for pair in pairs] if self._reads_values else pairs


def why_capped(scorer: Scorer, pair: Pair, score: float) -> str:
    """The values that held this score down, as "£80 conflicts with £180". Empty if it is the network's own."""
    if not (isinstance(scorer, NeuralScorer) and score in (DIFFERENT, DOUBTFUL) and score == scorer.ceiling(pair)):
        return ""
    found = capping(pair, scorer.model.record.question)
    return next(f"{a.text} conflicts with {b.text}" for a, b, *_ in found if a and b)


def score_together(scorers: Sequence[NeuralScorer], pairs: Sequence[Pair]) -> list[tuple[Scores, Tensor]]:
    """Each scorer's scores and logits. Those with the same weights, as `strict` and `intent` ship, share one pass."""
    passes: dict[tuple[Engine, bool], Tensor] = {}
    results = []
    for scorer in scorers:
        key = scorer.engine, scorer.model.record.orders == "one"
        if key not in passes:
            passes[key] = scorer.logits(pairs)
        results.append((scorer.score(pairs, passes[key]), passes[key]))
    return results
