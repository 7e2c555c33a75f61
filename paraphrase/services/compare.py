"""Compare two texts: a verdict, and all the evidence beside it."""

from paraphrase.comparison import Comparison, removal, wording
from paraphrase.comparison.removal import Removal
from paraphrase.comparison.result import Entities, WordMatrix
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.lexicon import Entry, Kinship
from paraphrase.services.workspace import Workspace
from paraphrase.text.differences import Difference, differences
from paraphrase.text.unmatched import unmatched

__all__ = [
    "Comparison",
    "Difference",
    "Entities",
    "Removal",
    "WordMatrix",
    "differences",
    "unmatched",
    "wording",
]


def compare(workspace: Workspace, a: str, b: str, scorer: str = "neural", *, wait: bool = True) -> Comparison:
    """`scorer` gives the verdict. Without `wait`, live Wikipedia counts are fetched in the background."""
    pair = Pair.of((a, b))
    return workspace.comparer.compare(pair, scorer, wait=wait)


def scorer_names(workspace: Workspace) -> list[str]:
    """Those that can give the verdict without a new model being named."""
    return workspace.scorers.names()


def add_scorer(workspace: Workspace, name: str) -> None:
    """Fetch a model named `hf:NAME` if it is new, and list it from now on."""
    if name.startswith("hf:") and name not in workspace.scorers.names():
        workspace.scorers.add(name)


def load(workspace: Workspace, progress: Progress = silent) -> None:
    """Load the models now, so that the next comparison is quick."""
    workspace.comparer.load(progress)


def retry(workspace: Workspace) -> None:
    """Have the next comparison seek again whatever has just failed."""
    workspace.comparer.retry()


def removals(workspace: Workspace, comparison: Comparison, progress: Progress = silent) -> list[Removal]:
    """How far the verdict's score moves without each word, largest first."""
    return removal.removals(workspace.scorers.get(comparison.scorer), comparison.pair, progress)


def kinship(workspace: Workspace, a: Entry, b: Entry) -> Kinship | None:
    """The senses and the ancestor behind a cell of a word matrix."""
    return workspace.analyser.wu_palmer.kinship(a, b)


def has_catvar(workspace: Workspace) -> bool:
    return not workspace.analyser.nouns.fallback_reason
