"""Labelled pairs as training and calibration take them."""

import random
from collections.abc import Iterable

from paraphrase.core.decision import Question
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import edits, written
from paraphrase.resources import Resources
from paraphrase.training.loop import Example


def as_examples(pairs: Iterable[LabelledPair]) -> list[Example]:
    return [Example(row.pair, float(row.label)) for row in pairs if row.label is not None]


def development_pairs(resources: Resources, corpus: str) -> list[LabelledPair]:
    """A corpus's decided development pairs in a fixed random order, so that any stretch of them is a fair sample."""
    pairs = [row for row in CORPORA[corpus].read(resources, "dev") if row.label is not None]
    return random.Random(0).sample(pairs, len(pairs))


def built_in(question: Question, split: str) -> list[LabelledPair]:
    """Our own model-labelled pairs, with their answers to a question, in a fixed random order."""
    if question == "point":
        pairs = edits(split)
    elif question == "facts":
        pairs = [LabelledPair(row.pair, int(row.relation == "same")) for row in written(split)]
    else:
        pairs = [LabelledPair(row.pair, row.same_request) for row in written(split)]
    return random.Random(0).sample(pairs, len(pairs))
