"""What `strict` and `intent` learn from a pair: whether its second text follows, and whether both are one request."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from paraphrase.core.pair import Pair
from paraphrase.corpora.meanings import Related, Relation
from paraphrase.training.learner import AdapterLearner

FOLLOWS, OPEN, CONTRADICTS = "entailment", "neutral", "contradiction"
ANY = (FOLLOWS, OPEN, CONTRADICTS)

_CLASSES: dict[Relation | None, tuple[str, ...]] = {
    "same": (FOLLOWS,),
    "a says more": (FOLLOWS,),
    "b says more": (OPEN,),
    "contradiction": (CONTRADICTS,),
    "neither": (OPEN,),
    "not the same": (OPEN, CONTRADICTS),
    None: ANY,
}


class Lesson(NamedTuple):
    pair: Pair
    classes: tuple[str, ...]  # any of these is right
    same_request: float | None

    def swapped(self) -> "Lesson":
        return self  # its order is part of what it teaches


def as_written(rows: Iterable[Related]) -> list[Lesson]:
    return [Lesson(row.pair, _CLASSES[row.relation], row.same_request) for row in rows]


def directed(rows: Iterable[Related]) -> list[Lesson]:
    """Each pair in one order. Where one text says more, always the order that shows it, and sometimes the other."""
    chance, lessons = random.Random(0), []
    for pair, relation, same_request in rows:
        if relation in ("a says more", "b says more"):
            fuller_first = pair if relation == "a says more" else pair.swapped()
            lessons.append(Lesson(fuller_first.swapped(), (OPEN,), same_request))
            if chance.random() < 0.3:
                lessons.append(Lesson(fuller_first, (FOLLOWS,), same_request))
        else:
            lessons.append(Lesson(chance.choice([pair, pair.swapped()]), _CLASSES[relation], same_request))
    return lessons


def lesson_loss(learner: AdapterLearner, batch: Sequence[Lesson]) -> Tensor:
    """The log-chance of any right class, and of the right answer on the request where that is known."""
    outputs = learner.outputs([lesson.pair for lesson in batch])
    is_right = outputs.new_tensor([[name in lesson.classes for name in learner.base.classes] for lesson in batch])
    losses = -outputs[:, :-1].log_softmax(dim=1).masked_fill(is_right == 0, -torch.inf).logsumexp(dim=1)
    is_known = outputs.new_tensor([lesson.same_request is not None for lesson in batch])
    targets = outputs.new_tensor([lesson.same_request or 0 for lesson in batch])
    return (losses + binary_cross_entropy_with_logits(outputs[:, -1], targets, is_known, reduction="none")).mean()
