"""What is rehearsed beside a user's labels, so that the model does not forget what it knew."""

import random

from paraphrase.corpora.benchmarks import edits
from paraphrase.resources import Resources
from paraphrase.scorers.transformer.scorer import NeuralScorer
from paraphrase.training.holdout import sentences
from paraphrase.training.loop import Example
from paraphrase.training.recipes import RECIPES, as_examples


def replay(
    resources: Resources, parent: NeuralScorer | None, recipe: str | None, count: int, avoid: set[str], seed: int
) -> tuple[list[Example], str]:
    """Up to `count` examples without the sentences to `avoid`, and what they are, for the report.

    `recipe` made the parent or its first ancestor. The bare base model (no parent) is never shown a corpus.
    """

    def draw(examples: list[Example]) -> list[Example]:
        allowed = [example for example in examples if not sentences(example.pair) & avoid]
        return random.Random(seed).sample(allowed, min(count, len(allowed)))

    if recipe in RECIPES and all(map(resources.has, RECIPES[recipe].corpora)):
        examples = draw(RECIPES[recipe].examples(resources))
        return examples, f"{len(examples):,} pairs that `{recipe}` was trained on were replayed."
    examples = draw(as_examples(edits("train")))
    if parent is None:
        return examples, f"{len(examples):,} of the built-in, model-labelled edits were added; no corpus was used."
    pairs = [example.pair for example in examples]
    examples = list(map(Example, pairs, parent.score(pairs).tolist()))
    return (
        examples,
        f"With no corpus to replay, it was held to its parent's scores on {len(examples):,} built-in pairs.",
    )
