"""The pairs to browse, and the scorer to open them with."""

from contextlib import suppress

from paraphrase.catalogue import RESOURCES, Resource
from paraphrase.core.decision import QUESTION_SCORERS
from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import Progress
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import UnavailableError
from paraphrase.evaluation.verdicts import PairSet
from paraphrase.services import benchmarks, train
from paraphrase.services.evaluate import of_corpus
from paraphrase.services.workspace import Workspace
from paraphrase.store.records import Project

PROJECT_SPLITS = ("dev", "holdout", "all")


def origin(name: str) -> Resource | None:
    """A corpus's credit, licence and size. None for one of our own."""
    return None if CORPORA[name].built_in else RESOURCES[name]


def is_at_hand(workspace: Workspace, name: str) -> bool:
    return CORPORA[name].is_at_hand(workspace.resources)


def fetch(workspace: Workspace, name: str, progress: Progress) -> None:
    workspace.resources.fetch(name, progress, retry=True)


def of_project(workspace: Workspace, project: Project, split: str) -> PairSet:
    """A project's holdout, its other answered pairs ("dev"), or all of them."""
    held = set() if split == "all" else held_out(workspace, project)
    items = [
        LabelledPair(item.pair, item.label, topic=str(item.extra.get("topic", "")))
        for item in workspace.store.labels.items(project, answered=True)
        if (item.key in held) == (split == "holdout")
    ]
    return PairSet(project.name, items, project=project, split=split)


def held_out(workspace: Workspace, project: Project) -> set[str]:
    """The keys of the pairs that nothing may be fitted on: the project's holdout, and any test pair."""
    labels = workspace.store.labels
    decided = {item.key for item in labels.items(project, answered=True) if item.label is not None}
    marked = decided - {item.id for item in labels.trainable(project)}
    return train.holdout_keys(workspace, project) | marked | benchmark_keys(workspace)


def benchmark_keys(workspace: Workspace) -> set[str]:
    """The keys of the test splits at hand."""
    keys: set[str] = set()
    for name in CORPORA:
        with suppress(UnavailableError):
            keys.update(of_corpus(workspace, name, "test").keys if is_at_hand(workspace, name) else ())
    return keys


def first_scorer(workspace: Workspace, pairs: PairSet) -> str:
    """The one for the pairs' question, unless a corpus has committed predictions only of others: then their best."""
    usual, names = QUESTION_SCORERS[pairs.question], workspace.scorers.names()
    results = benchmarks.benchmark(benchmarks.committed(), pairs.corpus.name).results if pairs.corpus else []
    ready = [result.scorer for result in results if result.scorer in names]
    return ready[0] if ready and usual not in ready else usual
