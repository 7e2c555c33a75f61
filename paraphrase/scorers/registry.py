"""Scorers by name, each with the threshold that was saved for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from paraphrase.core.decision import Threshold, checked_threshold
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError
from paraphrase.scorers import Scorer, Scores
from paraphrase.scorers.deep import SHIPPED, DeepScorer
from paraphrase.scorers.lexical import lexical_scorers
from paraphrase.scorers.transformer.scorer import NeuralScorer
from paraphrase.scorers.versions import Version, Versions
from paraphrase.store import Store
from paraphrase.text import Analyser
from paraphrase.text.embeddings import Embedder
from paraphrase.wikipedia import Wikipedia


@dataclass(frozen=True)
class _WithThreshold:
    scorer: Scorer
    threshold: float

    @property
    def name(self) -> str:
        return self.scorer.name

    @property
    def signature(self) -> str:
        return self.scorer.signature

    def score(self, pairs: Sequence[Pair]) -> Scores:
        return self.scorer.score(pairs)


class Scorers:
    def __init__(
        self,
        versions: Versions,
        store: Store,
        analyser: Analyser,
        embedder: Embedder,
        wikipedia: Wikipedia,
        precision: str | None = None,
    ) -> None:
        self._versions = versions
        self._store = store
        self._analyser = analyser
        self._embedder = embedder
        self._precision = precision
        self._lexical = lexical_scorers(analyser, wikipedia)
        self._deep: dict[str, DeepScorer] = {}

    def names(self) -> list[str]:
        """The shipped model is listed under its own name too once there is another to tell it from."""
        models = self._versions.names()
        return ["neural", *self._lexical, *SHIPPED, *(models if len(models) > 1 else [])]

    def get(self, name: str, project: str | None = None, threshold: float | None = None) -> Scorer:
        """The scorer at `threshold` or, without one, at the threshold that applies in `project`."""
        scorer = self._find(name)
        value = self.threshold(name, project).value if threshold is None else checked_threshold(threshold)
        return scorer if value == scorer.threshold else _WithThreshold(scorer, value)

    def threshold(self, name: str, project: str | None = None) -> Threshold:
        scorer, saved = self._find(name), self._store.preferences.get
        if project and (value := saved(self._threshold_key(scorer, project))) is not None:
            return Threshold(value, "project")
        if (value := saved(self._threshold_key(scorer, None))) is not None:
            return Threshold(value, "saved")
        return Threshold(scorer.threshold, "model")

    def save_threshold(self, name: str, threshold: float | None, project: str | None = None) -> None:
        """None forgets it. One saved for `neural` stays with the model that was active."""
        value = None if threshold is None else checked_threshold(threshold)
        self._store.preferences.set(self._threshold_key(self._find(name), project), value)

    def _threshold_key(self, scorer: Scorer, project: str | None) -> str:
        owner = f"project/{self._store.projects.get(project).id}/" if project else ""
        return f"{owner}threshold/{scorer.name}"

    def neural(self) -> NeuralScorer:
        """The active model as of now, so that a promotion needs no restart."""
        return self.transformer(self._versions.active())

    def transformer(self, version: Version) -> NeuralScorer:
        return NeuralScorer(version, self._precision)

    def deep(self, name: str) -> DeepScorer:
        if name not in self._deep:
            folder = SHIPPED.get(name) or self._versions.get(name).verified().folder
            self._deep.setdefault(name, DeepScorer(name, folder, self._analyser, self._embedder))
        return self._deep[name]

    def _find(self, name: str) -> Scorer:
        if name == "neural":
            return self.neural()
        if name in self._lexical:
            return self._lexical[name]
        if name in SHIPPED:
            return self.deep(name)
        if name not in self._versions.names():
            raise InputError(f"There is no scorer named {name!r}. Choose from {', '.join(self.names())}.")
        version = self._versions.get(name)
        return self.deep(name) if version.record.kind == "deep" else self.transformer(version)
