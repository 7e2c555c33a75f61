"""The embedder and the judge of one run, here or on a cluster. What either has answered before is not asked again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from paraphrase.duplicates import Embed, Judge
from paraphrase.duplicates.vectors import Encode, embed_through
from paraphrase.errors import InputError
from paraphrase.scorers import Scorer
from paraphrase.scorers.cluster import Cluster, ClusterScorer
from paraphrase.services.workspace import Workspace
from paraphrase.text.embeddings import Vectors

if TYPE_CHECKING:
    from paraphrase.scorers.function import ScoreFunction

SCORER = "intent"


class RunModels(NamedTuple):
    embed: Embed
    judge: Judge
    scorer: Scorer


@contextmanager
def models(
    workspace: Workspace,
    name: str | ScoreFunction,
    *,
    threshold: float | None = None,
    project: str | None = None,
    cluster: str | None = None,
) -> Iterator[RunModels]:
    scorer = workspace.scorers.get(name, project, threshold)
    encode: Encode = partial(map, workspace.embedder.sentences)
    with ExitStack() as connections:
        if cluster is not None:
            if not isinstance(name, str):
                raise InputError("A cluster's workers build the scorer from its name. Give a name, not a function.")
            workers = connections.enter_context(closing(Cluster(cluster)))
            scorer = ClusterScorer(workers, partial(_worker_scorer, name, scorer.threshold), scorer)
            encode = partial(workers.map, _worker_vectors)
        embed = partial(embed_through, workspace.settings.home / "vectors", encode)
        yield RunModels(embed, partial(workspace.predictions.complete, scorer), scorer)


_worker_workspace = cache(Workspace)


def _worker_scorer(name: str, threshold: float) -> Scorer:
    return _worker_workspace().scorers.get(name, threshold=threshold)


def _worker_vectors(texts: Sequence[str]) -> Vectors:
    return _worker_workspace().embedder.sentences(texts)
