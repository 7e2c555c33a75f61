"""The embedder and the judge of one run, here or on a cluster, and how far the run may trust them."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from math import inf

import numpy as np

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.score import worker_scorer
from paraphrase.api.workspace import current_workspace
from paraphrase.cache import Encode
from paraphrase.catalogue import MULTILINGUAL_BASE
from paraphrase.core.decision import MULTILINGUAL, QUESTION_SCORERS, Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.duplicates.grouping import Limits
from paraphrase.duplicates.judging import RowJudge
from paraphrase.errors import InputError
from paraphrase.scorers import Judge, ScoreFunction, checks
from paraphrase.scorers.cluster import Cluster, ClusterJudge
from paraphrase.scorers.models import SHIPPED
from paraphrase.text.embeddings import Embedder, Vectors
from paraphrase.text.language import ENGLISH, language_name

# These were chosen on the development lists of benchmarks.duplicates. The longer a list, the closer its unrelated texts
# come by chance, so the cosines are given for lists of these lengths.
LENGTHS = 500, 10_000, 100_000
LIKELY_COSINES = 0.6, 0.7, 0.75
ANY_SCORER_COSINES = 0.3, 0.6, 0.65  # a scorer other than ours may see a duplicate where the embedder does not
REMOVAL_COSINES = 0.8, 0.84, 0.86  # few sure duplicates are less alike than this
SHORT_LIST = 500  # texts. Scores rank possible duplicates better than cosines do, but cost too much in a long list
RIVAL_MARGIN = 0.03  # a match's candidates with a cosine so near the best one's are judged too

NOT_ENGLISH = "No model is reliable enough to decide on texts that are not in English."


class RunModels:
    """With no scorer named, `intent` judges English and `multilingual` the other languages, where it is never sure."""

    def __init__(
        self,
        listings: Sequence[Listing],
        scorer: str | ScoreFunction | None,
        threshold: float | None,
        project: str | None,
        cluster: Cluster | None,
    ) -> None:
        self._workspace, self._cluster = current_workspace(), cluster
        self._language = next((one.language for one in listings if one.language != ENGLISH), ENGLISH)
        self.embedder = _embedder("requests" if self._language == ENGLISH else "multilingual")
        self._is_foreign = scorer is None and not all(listing.is_mostly_english for listing in listings)
        name = scorer or (MULTILINGUAL if self._is_foreign else QUESTION_SCORERS["request"])
        self._is_ours = scorer is None and self._workspace.scorers.model(str(name)).name in SHIPPED

        usual = self._workspace.scorers.get(name, project)
        low, high = usual.unsure or (usual.threshold, usual.threshold)
        self.sure_from = 1.0 if self._is_foreign else max(high, usual.threshold)  # unless a threshold is given
        self.scorer = usual if threshold is None else self._workspace.scorers.get(name, project, threshold)
        self.removes_from = self.sure_from if threshold is None else threshold
        self._likely_score = min(low, self.scorer.threshold)
        self._never_sure = self._is_foreign and threshold is None

        self._judge: Judge = self.scorer
        if cluster:
            if not isinstance(name, str):
                raise InputError("A cluster's workers build the scorer from its name. Give a name, not a function.")
            self._judge = ClusterJudge(cluster, partial(worker_scorer, name, threshold), self.scorer, judge_pairs)
        self.rows = RowJudge(self.judge, self._conflict)

    @property
    def margin(self) -> float:
        return RIVAL_MARGIN if self._is_ours else inf

    def limits(self, texts: int, min_cosine: float | None, candidates: int) -> Limits:
        """The network is slow, so by default it reads only the pairs that are close enough to be sure duplicates."""
        likely = _for_length(texts, LIKELY_COSINES) if min_cosine is None else min_cosine
        if not self._is_ours:
            judged = _for_length(texts, ANY_SCORER_COSINES) if min_cosine is None else min_cosine
        elif self.removes_from < self.sure_from:
            judged = likely
        else:
            judged = inf if self._is_foreign else max(likely, _for_length(texts, REMOVAL_COSINES))
        return Limits(judged, likely, self._likely_score, candidates, texts <= SHORT_LIST and not self._is_foreign)

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        work = partial(_vectors, self.embedder.name)
        encode: Encode = partial(self._cluster.map, work) if self._cluster else lambda chunks: map(work, chunks)
        return self._workspace.cache.vectors(self.embedder.revision, texts, encode, progress)

    def judge(self, pairs: Sequence[Pair], progress: Progress = silent) -> list[Verdict]:
        vectors = {}
        if self._never_sure or self.scorer.embedder == self.embedder.name:
            texts = [text for pair in pairs for text in pair]
            vectors = dict(zip(texts, self.embed(texts), strict=True))
        if not self._never_sure:
            return self._workspace.predictions.judge(self._judge, pairs, progress, vectors)
        verdicts = self._workspace.predictions.judge(self._judge, pairs, progress)
        for n, (pair, verdict) in enumerate(zip(pairs, verdicts, strict=True)):
            is_likely = verdict.same or vectors[pair.a] @ vectors[pair.b] >= LIKELY_COSINES[0]
            if is_likely and not self._conflict(pair):
                verdicts[n] = replace(verdict, sure=False, reasons=(NOT_ENGLISH,))
        return verdicts

    def remarks(self) -> list[str]:
        if self._language == ENGLISH:
            return []
        name = language_name(self._language)
        if not self._is_foreign:
            return [f"Some rows look like {name}, so the multilingual embedder found the candidates."]
        used = f"the multilingual embedder and `{MULTILINGUAL}` (licence: {MULTILINGUAL_BASE.licence})"
        only_exact = (
            " Only exact repeats are sure, since no model is reliable enough in it." if self._never_sure else ""
        )
        return [f"The rows look like {name}, so the models are {used}.{only_exact}"]

    def _conflict(self, pair: Pair) -> bool:
        objections = checks.literals(pair, self.scorer.question) if "literals" in self.scorer.checks else []
        return any(objection.kind == "different" for objection in objections)


@contextmanager
def run_models(
    listings: Sequence[Listing],
    scorer: str | ScoreFunction | None,
    *,
    threshold: float | None = None,
    project: str | None = None,
    cluster: str | None = None,
) -> Iterator[RunModels]:
    with nullcontext() if cluster is None else closing(Cluster(cluster)) as workers:
        yield RunModels(listings, scorer, threshold, project, workers)


def _for_length(texts: int, cosines: Sequence[float]) -> float:
    return round(float(np.interp(np.log(max(texts, 1)), np.log(LENGTHS), cosines)), 2)


_embedder = cache(Embedder)


def _vectors(embedder: str, texts: Sequence[str]) -> Vectors:
    """Here, or on a worker."""
    return _embedder(embedder).sentences(texts)
