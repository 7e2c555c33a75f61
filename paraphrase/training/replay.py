"""What is rehearsed beside a user's labels, so that the model does not forget what it knew."""

import random
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import logit

from paraphrase.core.decision import Question
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.resources import Resources
from paraphrase.scorers import Scores
from paraphrase.training.examples import as_examples, built_in
from paraphrase.training.holdout import sentences
from paraphrase.training.loop import Example

REPLAYED_PER_LABEL = 0.35
FEWEST_REPLAYED = 30
CANDIDATES_PER_ANCHOR = 3
SUREST = 1e-6
PAIRS_A_CORPUS = 4_000
CORPORA_OF = {"general": ("msrpc", "paws", "pit"), "mixed": ("msrpc", "paws", "pit"), "clean": ("msrpc", "paws")}


def replay(
    resources: Resources,
    question: Question,
    parent: Callable[[Sequence[Pair]], Scores] | None,
    recipe: str | None,
    labels: int,
    avoid: set[str],
) -> tuple[list[Example], str]:
    """Examples to go with so many `labels`, without the sentences to `avoid`, and what they are, for the report.

    They come from our own pairs, and from the corpora of `recipe` if those are at hand.
    """
    corpora = CORPORA_OF.get(recipe or "", ()) if parent else ()
    has_corpora = bool(corpora) and all(map(resources.has, corpora))
    source = as_examples(built_in(question, "train"))
    for corpus in corpora if has_corpora else ():
        source += as_examples(CORPORA[corpus].read(resources, "train")[:PAIRS_A_CORPUS])
    random.Random(0).shuffle(source)  # the same for every run, so that the parent's scores are cached
    allowed = [example for example in source if not sentences(example.pair) & avoid]
    count = min(max(FEWEST_REPLAYED, round(REPLAYED_PER_LABEL * labels)), len(allowed))
    if parent is None:
        return allowed[:count], f"{count:,} of the built-in, model-labelled pairs were added; no corpus was used."

    # Only verdicts near the boundary can flip, so those are the ones to hold.
    pairs = [example.pair for example in allowed[: CANDIDATES_PER_ANCHOR * count]]
    log_odds = logit(parent(pairs).clip(SUREST, 1 - SUREST))
    anchors = [Example(pairs[n], float(log_odds[n]), is_anchor=True) for n in np.argsort(np.abs(log_odds))[:count]]
    which = f"pairs of the sources of “{recipe}”" if has_corpora else "built-in pairs; no corpus was used"
    return anchors, f"Against forgetting, it was held to its parent's scores on {count:,} {which}."
