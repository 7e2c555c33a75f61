"""What a network learns from a pair: whether its second text follows, and whether both are one request."""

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

_CLASSES: dict[Relation | None, tuple[str, ...]] = {
    "same": (FOLLOWS,),
    "a says more": (FOLLOWS,),
    "b says more": (OPEN,),
    "contradiction": (CONTRADICTS,),
    "neither": (OPEN,),
    "not the same": (OPEN, CONTRADICTS),
    None: (),
}


class Lesson(NamedTuple):
    pair: Pair
    classes: tuple[str, ...]  # any of these is right; with none, the base model's own answer is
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
        elif relation == "not the same" and abs(len(pair.a) - len(pair.b)) > 3:  # the shorter may well follow
            lessons.append(Lesson(Pair(*sorted(pair, key=len)), _CLASSES[relation], same_request))
        else:
            lessons.append(Lesson(chance.choice([pair, pair.swapped()]), _CLASSES[relation], same_request))
    return lessons


def lesson_loss(learner: AdapterLearner, batch: Sequence[Lesson]) -> Tensor:
    outputs = learner.outputs([lesson.pair for lesson in batch])
    log_chances = outputs[:, :-1].log_softmax(dim=1)
    return (_inference_loss(learner, batch, log_chances) + _request_loss(batch, outputs[:, -1])) / len(batch)


def _inference_loss(learner: AdapterLearner, batch: Sequence[Lesson], log_chances: Tensor) -> Tensor:
    """A labelled pair should get a right class. One with no label at all should keep the base model's answer."""
    labelled = [n for n, lesson in enumerate(batch) if lesson.classes]
    is_wrong = [[name not in batch[n].classes for name in learner.base.classes] for n in labelled]
    mask = log_chances.new_tensor(is_wrong).bool().view(log_chances[labelled].shape)
    loss = -log_chances[labelled].masked_fill(mask, -torch.inf).logsumexp(dim=1).sum()
    if rehearsed := [n for n, lesson in enumerate(batch) if not lesson.classes and lesson.same_request is None]:
        with torch.no_grad(), learner.network.disable_adapter():
            chances = learner.outputs([batch[n].pair for n in rehearsed])[:, :-1].softmax(dim=1)
        loss = loss - (chances * log_chances[rehearsed]).sum()
    return loss


def _request_loss(batch: Sequence[Lesson], log_odds: Tensor) -> Tensor:
    is_known = log_odds.new_tensor([lesson.same_request is not None for lesson in batch])
    targets = log_odds.new_tensor([lesson.same_request or 0 for lesson in batch])
    return binary_cross_entropy_with_logits(log_odds, targets, is_known, reduction="sum")
