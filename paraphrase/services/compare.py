"""Compare two texts: a verdict, and all the evidence beside it."""

from paraphrase.comparison import Comparison
from paraphrase.core.pair import Pair
from paraphrase.services.workspace import Workspace

__all__ = ["Comparison", "compare"]


def compare(workspace: Workspace, a: str, b: str, scorer: str = "neural", *, wait: bool = True) -> Comparison:
    """`scorer` gives the verdict. Without `wait`, live Wikipedia counts are fetched in the background."""
    return workspace.comparer.compare(Pair(a, b), scorer, wait=wait)
