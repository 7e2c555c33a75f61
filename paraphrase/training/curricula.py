"""The pairs of each stage of training for `strict` and `intent`. All of them allow commercial use."""

import random

from paraphrase.corpora import meanings, others
from paraphrase.corpora.benchmarks import edits
from paraphrase.resources import Resources
from paraphrase.training.lessons import Lesson, as_written, directed

FIRST_PAWS_PAIRS = 2_600
FIRST_EDITS = 1_500


def public(resources: Resources) -> list[Lesson]:
    chance = random.Random(0)
    antonyms = meanings.from_labels(others.semantoneg(resources.fetch("semantoneg")))
    rows = [
        *meanings.paws(resources)[:FIRST_PAWS_PAIRS],
        *_edits()[:FIRST_EDITS],
        *meanings.requests(resources, 1_800, seed=0),
        *chance.sample(antonyms, 300),
    ]
    return directed(rows) + as_written(chance.sample(meanings.inferences(resources), 700))


def _edits() -> list[meanings.Related]:
    rows = meanings.from_labels(edits("train"))
    return random.Random(0).sample(rows, len(rows))
