"""What is rehearsed beside a user's labels, so that the model does not forget what it knew."""

import random
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import logit

from paraphrase.core.decision import Question
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import edits
from paraphrase.corpora.meanings import written
from paraphrase.resources import Resources
from paraphrase.scorers import Scores
from paraphrase.training.holdout import sentences
from paraphrase.training.loop import Example
from paraphrase.training.recipes import RECIPES, as_examples

REPLAYED_PER_LABEL = 0.35
FEWEST_REPLAYED = 30
CANDIDATES_PER_ANCHOR = 3
SUREST = 1e-6


def replay(
    resources: Resources,
    question: Question,
    parent: Callable[[Sequence[Pair]], Scores] | None,
    recipe: str | None,
    labels: int,
    avoid: set[str],
) -> tuple[list[Example], str]:
    """Examples to go with so many `labels`, without the sentences to `avoid`, and what they are, for the report.

    They come from the corpora of `recipe` if those are at hand, and otherwise from our own pairs.
    """
    has_corpora = parent and recipe in RECIPES and all(map(resources.has, RECIPES[recipe].corpora))
    source = list(RECIPES[str(recipe)].examples(resources)) if has_corpora else _built_in(question)
    random.Random(0).shuffle(source)  # the same for every run, so that the parent's scores are cached
    allowed = [example for example in source if not sentences(example.pair) & avoid]
    count = min(max(FEWEST_REPLAYED, round(REPLAYED_PER_LABEL * labels)), len(allowed))
    if parent is None:
        return allowed[:count], f"{count:,} of the built-in, model-labelled pairs were added; no corpus was used."

    # Only verdicts near the boundary can turn, so those are the ones to hold.
    pairs = [example.pair for example in allowed[: CANDIDATES_PER_ANCHOR * count]]
    log_odds = logit(parent(pairs).clip(SUREST, 1 - SUREST))
    anchors = [Example(pairs[n], float(log_odds[n]), is_anchor=True) for n in np.argsort(np.abs(log_odds))[:count]]
    which = f"pairs that “{recipe}” was trained on" if has_corpora else "built-in pairs; no corpus was used"
    return anchors, f"Against forgetting, it was held to its parent's scores on {count:,} {which}."


def _built_in(question: Question) -> list[Example]:
    """Our own model-labelled pairs, with their answers to a question."""
    if question == "point":
        return as_examples(edits("train"))
    return [
        Example(row.pair, float(row.relation == "same" if question == "facts" else row.same_request == 1))
        for row in written("train")
    ]
