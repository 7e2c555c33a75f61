"""The pairs of each stage of training for `strict` and `intent`. All of them allow commercial use."""

import random

from paraphrase.corpora import meanings, others
from paraphrase.corpora.benchmarks import edits
from paraphrase.resources import Resources
from paraphrase.training.lessons import Lesson, as_written, directed

FIRST_PAWS_PAIRS = 2_600
FIRST_EDITS = 1_500
WRITTEN_PAIRS = 7_000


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


def written(resources: Resources) -> list[Lesson]:
    """Our own groups, with enough of the first stage's kinds to keep what it taught."""
    chance, paws = random.Random(1), meanings.paws(resources)[FIRST_PAWS_PAIRS:]
    own = meanings.written("train")
    rows = [
        *chance.sample(own, min(WRITTEN_PAIRS, len(own))),
        *paws[:1_500],
        *list(meanings.edited(paws[1_500:]))[:400],
        *_edits()[FIRST_EDITS:][:600],
        *meanings.requests(resources, 400, seed=1),
    ]
    return directed(rows) + as_written(chance.sample(meanings.inferences(resources), 150))


def _edits() -> list[meanings.Related]:
    rows = meanings.from_labels(edits("train"))
    return random.Random(0).sample(rows, len(rows))
