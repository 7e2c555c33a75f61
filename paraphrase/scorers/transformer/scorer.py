"""The neural scorer. Importing it and reading its signature load nothing."""

from __future__ import annotations

import platform
import re
import shutil
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from paraphrase.core.pair import Pair
from paraphrase.scorers import Scores
from paraphrase.scorers.versions import Version

if TYPE_CHECKING:
    from paraphrase.scorers.transformer.engine import Engine

Relation = Literal["a says more", "b says more", "contradiction"]

CLOSE_CALL = 0.08  # an int8 probability this near the threshold is computed again, finely
SURE = 0.95
SHARED_WORDS_TO_CONTRADICT = 0.3
ENGINES_KEPT = 3  # the active model, its base, and one that it is being compared with

_engines: dict[tuple[str, str, str], Engine] = {}
_loading = threading.Lock()


@cache
def best_precision() -> str:
    """int8 on an x86 processor; fp32 on a GPU and on other processors."""
    if shutil.which("nvidia-smi"):  # asked first, since importing torch takes seconds
        import torch

        if torch.cuda.is_available():
            return "fp32"
    return "int8" if platform.machine().lower() in ("x86_64", "amd64") else "fp32"


def _engine(base: str, version: Version | None, precision: str) -> Engine:
    """Engines are shared by weights, and the least recently used makes room."""
    from paraphrase.scorers.transformer.engine import Engine

    key = base, version.record.digest if version else "", precision
    with _loading:
        engine = _engines.pop(key, None) or Engine(base, version.verified().folder if version else None, precision)
        _engines[key] = engine
        if len(_engines) > ENGINES_KEPT:
            del _engines[next(iter(_engines))]
        return engine


def probabilities(log_odds: Scores, scale: float, offset: float) -> Scores:
    return np.asarray(0.5 + np.tanh((scale * log_odds + offset) / 2) / 2)  # a sigmoid that cannot overflow


class NeuralScorer:
    def __init__(self, version: Version, precision: str | None = None) -> None:
        self.version = version
        self.name = version.name
        self.threshold = version.record.threshold
        self._base = str(version.record.base)
        self._precision = precision or best_precision()

    @property
    def signature(self) -> str:
        record = self.version.record
        base = Path(self._base).name if Path(self._base).is_absolute() else self._base
        calibration = f"{record.scale:.4f}{record.offset:+.4f}"
        precision = self._precision
        if precision == "int8":
            precision += f"|fine:{self.threshold - CLOSE_CALL:.2f}-{self.threshold + CLOSE_CALL:.2f}"
        return f"neural|base:{base}|weights:{record.digest[:12]}|calibration:{calibration}|precision:{precision}"

    def load(self) -> None:
        """Load now what `score` and `relation` would load on their first call."""
        self._engine(self.version)
        self._engine(None)

    def log_odds(self, pairs: Sequence[Pair], *, fine: bool = False) -> Scores:
        """Before calibration."""
        return self._engine(self.version).log_odds(pairs, fine=fine).double().numpy()

    def score(self, pairs: Sequence[Pair]) -> Scores:
        calibration = self.version.record.scale, self.version.record.offset
        scores = probabilities(self.log_odds(pairs), *calibration)
        close = np.flatnonzero(np.abs(scores - self.threshold) <= CLOSE_CALL).tolist()
        if close and self._precision == "int8":
            scores[close] = probabilities(self.log_odds([pairs[index] for index in close], fine=True), *calibration)
        return scores

    def relation(self, pair: Pair) -> Relation | None:
        """How the texts relate according to the base model, without the adapter, where it is sure both ways."""
        engine = self._engine(None)
        chances, classes = engine.both_orders([pair])[0].softmax(dim=1).max(dim=1)
        if chances.min() < SURE:
            return None
        names = {index: name for name, index in engine.encoder.classes.items()}
        match [names[int(index)] for index in classes]:
            case ["entailment", "neutral"]:
                return "a says more"
            case ["neutral", "entailment"]:
                return "b says more"
            # Its training captions teach it that any two unrelated scenes contradict each other.
            case ["contradiction", "contradiction"] if _shared_words(pair) >= SHARED_WORDS_TO_CONTRADICT:
                return "contradiction"
        return None

    def _engine(self, version: Version | None) -> Engine:
        return _engine(self._base, version, self._precision)


def _shared_words(pair: Pair) -> float:
    a, b = (set(re.findall(r"\w+", text.lower())) for text in pair)
    return len(a & b) / max(len(a | b), 1)
