"""The pairs that `strict`, `intent` and `multilingual` learn from. All of them allow commercial use."""

import random
from itertools import pairwise

from paraphrase.core.decision import Question
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora import meanings, others, topics
from paraphrase.corpora.benchmarks import edits
from paraphrase.resources import Resources
from paraphrase.training.lessons import Lesson, as_written, directed

FIRST_PAWS_PAIRS = 2_600
FIRST_EDITS = 1_500
WRITTEN_PAIRS = 6_000
DRAWN_TOPICS = 120
TRANSLATED_DEVELOPMENT = 120


def public(resources: Resources) -> list[Lesson]:
    chance = random.Random(0)
    antonyms = meanings.from_labels(others.semantoneg(resources.fetch("semantoneg")))
    rows = [
        *meanings.paws(resources)[:FIRST_PAWS_PAIRS],
        *_edits()[:FIRST_EDITS],
        *chance.sample(drawn_requests(resources), 1_800),
        *chance.sample(antonyms, 300),
    ]
    return directed(rows) + as_written(chance.sample(meanings.inferences(resources), 700))


def written(resources: Resources) -> list[Lesson]:
    """Our own groups, with enough of the first stage's kinds to keep what it taught."""
    chance, paws = random.Random(1), meanings.paws(resources)[FIRST_PAWS_PAIRS:]
    own = meanings.written("train")
    rows = [
        *chance.sample(own, min(WRITTEN_PAIRS, len(own))),
        *paws[:1_100],
        *meanings.edited(paws[1_100:]),
        *_edits()[FIRST_EDITS:][:500],
        *chance.sample(drawn_requests(resources), 300),
    ]
    return directed(rows) + as_written(chance.sample(meanings.inferences(resources), 150))


def topical(resources: Resources) -> list[Lesson]:
    """Close but different requests from many fields."""
    chance = random.Random(4)
    rows = chance.sample(requests(resources), 8_000) + chance.sample(meanings.written("train"), 3_000)
    return directed(rows + chance.sample(meanings.paws(resources), 2_000))


def reordered(resources: Resources) -> list[Lesson]:
    """Mostly PAWS again, since a change of order is what the model learns slowest."""
    chance = random.Random(5)
    rows = chance.sample(meanings.paws(resources), 4_000) + chance.sample(meanings.written("train"), 1_200)
    return directed(rows + chance.sample(requests(resources, hard=False), 1_800))


def requests(resources: Resources, *, hard: bool = True) -> list[meanings.Related]:
    own = topics.written("train")
    unrelated = [meanings.Related(Pair(one[0][0], other[-1][-1]), "neither", 0) for one, other in pairwise(own)]
    return [*topics.related(own + topics.drawn(resources, DRAWN_TOPICS), hard=hard), *unrelated]


def drawn_requests(resources: Resources) -> list[meanings.Related]:
    return list(topics.related(topics.drawn(resources, DRAWN_TOPICS)))


def translated(resources: Resources) -> list[Lesson]:
    """PAWS only reorders words, so our English groups teach the other changes, and the base carries them across."""
    rows = meanings.from_labels(meanings.translated_paws(resources)[TRANSLATED_DEVELOPMENT:])
    own = random.Random(3).sample(meanings.written("train"), 900)
    return directed([*rows, *meanings.paws(resources)[-400:], *own])


def translated_development(resources: Resources) -> list[LabelledPair]:
    translations = meanings.translated_paws(resources)[:TRANSLATED_DEVELOPMENT]
    rows = translations + development("facts")[: 2 * TRANSLATED_DEVELOPMENT]
    return random.Random(0).sample(rows, len(rows))


def development(question: Question) -> list[LabelledPair]:
    """Pairs from groups that were not trained on, with as many of each answer, so that 0.5 favours neither."""
    chance = random.Random(0)
    by_label: tuple[list[LabelledPair], ...] = ([], [])
    asked = topics.related(topics.written("dev"), hard=False)
    for row in [*meanings.written("dev"), *meanings.from_labels(edits("dev"))] if question == "facts" else asked:
        label = int(row.relation == "same" if question == "facts" else row.same_request == 1)
        by_label[label].append(LabelledPair(row.pair, label))
    halves = [chance.sample(rows, min(map(len, by_label))) for rows in by_label]
    return [row for both in zip(*halves, strict=True) for row in both]


def _edits() -> list[meanings.Related]:
    rows = meanings.from_labels(edits("train"))
    return random.Random(0).sample(rows, len(rows))
