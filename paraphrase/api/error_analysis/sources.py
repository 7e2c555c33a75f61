"""The pairs to browse, and the scorer to open them with."""

from paraphrase.api import benchmarks, train
from paraphrase.api.workspace import Workspace
from paraphrase.catalogue import RESOURCES, Resource
from paraphrase.core.decision import QUESTION_SCORERS
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.benchmarks import CORPORA, POINT_CORPORA
from paraphrase.evaluation.verdicts import PairSet
from paraphrase.store.records import Project
from paraphrase.training.plan import learnable

PROJECT_SPLITS = ("dev", "holdout", "all")


def origin(name: str) -> Resource | None:
    """A corpus's credit, licence and size. None for one of our own."""
    return None if CORPORA[name].built_in else RESOURCES[name]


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
    """The keys of the project's pairs that nothing may be fitted on: its holdout, and any test pair."""
    decided = {item.id for item in workspace.store.labels.final(project) if item.label is not None}
    learnt, _ = learnable(workspace.store, workspace.resources, project)
    return train.holdout_keys(workspace, project) | (decided - {item.id for item in learnt})


def first_split(name: str) -> str:
    """Development pairs, unless only the test split has committed predictions."""
    return CORPORA[name].splits[0] if name in POINT_CORPORA else "test"


def first_scorer(workspace: Workspace, pairs: PairSet) -> str:
    """The one for the pairs' question, unless a corpus has committed predictions only of others: then their best."""
    usual, names = QUESTION_SCORERS[pairs.question], workspace.scorers.names()
    results = benchmarks.benchmark(benchmarks.committed(), pairs.corpus.name).results if pairs.corpus else []
    ready = [result.scorer for result in results if result.scorer in names]
    return ready[0] if ready and usual not in ready else usual
