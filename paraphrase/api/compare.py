"""Compare two texts: a verdict, and all the evidence beside it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext

from paraphrase.api.workspace import Workspace
from paraphrase.comparison import Comparison, Verdict, removal
from paraphrase.comparison.removal import Removal
from paraphrase.comparison.result import WordMatrix
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent

BRIEF_CHARACTERS = 600  # of both texts. Longer ones keep the models busy long after a browser has finished drawing.


def compare(
    workspace: Workspace,
    a: str,
    b: str,
    scorer: str | None = None,
    *,
    wait: bool = True,
    on_verdict: Callable[[str, Verdict], None] | None = None,
    on_matrices: Callable[[Mapping[str, WordMatrix]], None] | None = None,
) -> Comparison:
    """`scorer` gives the verdict, and `on_verdict` hears it, with its scorer, before the evidence is gathered.

    `on_matrices` hears the word matrices before the last network runs, so that they can be drawn meanwhile.
    Without `wait`, live Wikipedia counts are fetched in the background.
    """
    pair = Pair.of((a, b))
    return workspace.comparer.compare(pair, scorer, wait=wait, on_verdict=on_verdict, on_matrices=on_matrices)


def beside_a_browser(pair: Pair) -> AbstractContextManager[None]:
    """Compare in this context while a browser on the same machine draws the page. Both then finish sooner."""
    from paraphrase.scorers.transformer.engine import sparing_a_core

    return sparing_a_core() if sum(map(len, pair)) <= BRIEF_CHARACTERS else nullcontext()


def fact_scorer_names(workspace: Workspace) -> list[str]:
    """Those of them that ask `strict`'s question, and so can compare documents."""
    models = workspace.models
    asking = {"strict", *(name for name in models.intact() if models.get(name).record.question == "facts")}
    return [name for name in workspace.scorers.names() if name in asking]


def standing(workspace: Workspace, scorer: str) -> tuple[str, str, float]:
    """The model, signature and threshold behind a scorer's name now, to key a result that is kept."""
    found = workspace.scorers.get(scorer)
    return found.name, found.signature, found.threshold


def add_scorer(workspace: Workspace, name: str) -> None:
    """Fetch a model named `hf:NAME` if it is new, and list it from now on."""
    if name.startswith("hf:") and name not in workspace.scorers.names():
        workspace.scorers.add(name)


def removals(workspace: Workspace, comparison: Comparison, progress: Progress = silent) -> list[Removal]:
    """How far the verdict's score moves without each word, largest first."""
    return removal.removals(workspace.scorers.get(comparison.scorer), comparison.pair, progress)


def has_catvar(workspace: Workspace) -> bool:
    return not workspace.analyser.nouns.fallback_reason
