"""A project that the tiny model can learn in seconds: a pair differs in meaning when one side says "not"."""

import random

from paraphrase.core.pair import Pair
from paraphrase.store.records import Event, answer_for

WORDS = ["alpha", "bravo", "charlie", "delta", "echo"]


def tickets(count, seed=0):
    chance = random.Random(seed)
    numbers = chance.sample(range(100, 1000), count)
    for index, number in enumerate(numbers):
        subject, label = f"{chance.choice(WORDS)} {number}", index % 2
        yield Pair(f"{subject} is open", subject + (" open" if label else " not") * 20), label


def label_all(store, project, labelled, **how):
    if project not in [existing.name for existing in store.projects.all()]:
        store.projects.create(project)
    for pair, label in labelled:
        store.labels.record(project, [Event(pair.key(), "ann", answer_for(label), **how)], adding=pair)
