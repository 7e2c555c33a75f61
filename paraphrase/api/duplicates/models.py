"""The embedder and the judge of one run, here or on a cluster. What either has answered before is not asked again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from paraphrase import scorers
from paraphrase.api.score import worker_scorer
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.cache import Encode
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.duplicates import Judge
from paraphrase.duplicates.judging import close_band, with_close_calls
from paraphrase.duplicates.matching import Ranking, by_score, by_score_and_cosine
from paraphrase.errors import InputError
from paraphrase.scorers import Scores
from paraphrase.scorers.cluster import Cluster, ClusterJudge
from paraphrase.scorers.versions import SHIPPED
from paraphrase.text.embeddings import Vectors

if TYPE_CHECKING:
    from paraphrase.scorers.function import ScoreFunction

QUICK, CAREFUL = "intent-fast", "intent"


class RunModels:
    """With no scorer named, `intent-fast` judges and `intent` decides its close calls.

    They do so at `intent`'s threshold, which is raised to `least_threshold` unless somebody chose it.
    Once a model trained here is `intent`, it judges every pair: `intent-fast` has not learnt what that one has.
    """

    def __init__(
        self,
        workspace: Workspace,
        scorer: str | ScoreFunction | None,
        threshold: float | None,
        project: str | None,
        cluster: Cluster | None,
        least_threshold: float,
    ) -> None:
        self._workspace, self._cluster = workspace, cluster
        self._vectors: dict[str, Vectors] = {}
        name = CAREFUL if scorer is None else scorer
        is_usual = scorer is None and workspace.scorers.model(CAREFUL).name in SHIPPED
        if is_usual and threshold is None and (own := workspace.scorers.threshold(CAREFUL, project)).source == "model":
            threshold = max(own.value, least_threshold)
        deciding = workspace.scorers.get(name, project, threshold)
        self.name, self.threshold, self.signature = deciding.name, deciding.threshold, deciding.signature
        self._judge = self._judge_by(name, deciding)
        self.ranking: Ranking = by_score
        if is_usual:
            quick, (low, high) = workspace.scorers.get(QUICK), close_band(self.threshold)
            self._judge = with_close_calls(self._judge_by(QUICK, quick), self._judge, self.threshold)
            self.ranking = partial(by_score_and_cosine, self.threshold)
            self.name = f"{QUICK}, then {CAREFUL}"
            self.signature = f"{quick.signature}; from {low:.2f} to {high:.2f}: {deciding.signature}"

    def embed(self, texts: Sequence[str], progress: Progress) -> Vectors:
        here: Encode = partial(map, self._workspace.embedder.sentences)
        encode = partial(self._cluster.map, _worker_vectors) if self._cluster else here
        vectors = self._workspace.cache.vectors(self._workspace.embedder.revision, texts, encode, progress)
        return self.remember(texts, vectors)

    def remember(self, texts: Sequence[str], vectors: Vectors) -> Vectors:
        """Keep these vectors for the judge, whose score may take in their cosine."""
        self._vectors.update(zip(texts, vectors, strict=True))
        return vectors

    def judge(self, pairs: Sequence[Pair], progress: Progress) -> Scores:
        return self._judge(pairs, progress)

    def _judge_by(self, name: str | ScoreFunction, scorer: scorers.Judge) -> Judge:
        if self._cluster:
            if not isinstance(name, str):
                raise InputError("A cluster's workers build the scorer from its name. Give a name, not a function.")
            build = partial(worker_scorer, name, scorer.threshold)
            scorer = ClusterJudge(self._cluster, build, scorer, judge_pairs)
        return partial(self._workspace.predictions.complete, scorer, vectors=self._vectors)


@contextmanager
def models(
    workspace: Workspace,
    scorer: str | ScoreFunction | None,
    *,
    threshold: float | None = None,
    project: str | None = None,
    cluster: str | None = None,
    least_threshold: float = 0,
) -> Iterator[RunModels]:
    with nullcontext() if cluster is None else closing(Cluster(cluster)) as workers:
        yield RunModels(workspace, scorer, threshold, project, workers, least_threshold)


def _worker_vectors(texts: Sequence[str]) -> Vectors:
    return current_workspace().embedder.sentences(texts)
