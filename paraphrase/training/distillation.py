"""What the `-fast` models learn: both answers from one reading of a pair, from labels and from the full models."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from paraphrase.core.pair import Pair
from paraphrase.corpora import meanings, others
from paraphrase.corpora.benchmarks import edits
from paraphrase.resources import Resources
from paraphrase.scorers.models import Model
from paraphrase.scorers.transformer.scorer import NeuralScorer, score_together
from paraphrase.scorers.versions import FIRST_ACTIVE, SHIPPED
from paraphrase.training import curricula
from paraphrase.training.learner import AdapterLearner

UNLABELLED_PAIRS = 1_200  # of each of the two kinds


class Answers(NamedTuple):
    """The chance of "same" under each question; None where it is not known."""

    pair: Pair
    facts: float | None
    request: float | None

    def swapped(self) -> "Answers":
        return self._replace(pair=self.pair.swapped())


def examples(resources: Resources) -> list[Answers]:
    return labelled(resources) + taught(unlabelled(resources))


def labelled(resources: Resources) -> list[Answers]:
    chance, paws = random.Random(2), meanings.paws(resources)
    rows = [
        *chance.sample(meanings.written("train"), 5_000),
        *paws[:2_400],
        *meanings.edited(paws[2_400:]),
        *chance.sample(meanings.from_labels(edits("train")), 1_000),
        *chance.sample(curricula.drawn_requests(resources), 1_600),
    ]
    return _as_answers(rows)


def topical(resources: Resources) -> list[Answers]:
    """Given hard pairs alone, a small model learns that shared words mean "different", so most of these are not."""
    chance = random.Random(6)
    rows = [
        *chance.sample(curricula.requests(resources, hard=False), 11_000),
        *chance.sample(curricula.requests(resources), 4_000),
        *chance.sample(meanings.written("train"), 5_000),
        *chance.sample(meanings.paws(resources), 3_000),
    ]
    return _as_answers(rows)


def unlabelled(resources: Resources) -> list[Pair]:
    """Near pairs that nobody labelled: two variants of one of our anchors, and two requests of one CLINC150 intent."""
    chance = random.Random(2)
    intents = others.clinc_intents(resources.fetch("clinc150"))
    requests = [texts for name, texts in intents.items() if not others.is_held_out(name)]
    return [
        *chance.sample(list(_variant_pairs()), UNLABELLED_PAIRS),
        *(Pair(*chance.sample(chance.choice(requests), 2)) for _ in range(UNLABELLED_PAIRS)),
    ]


def taught(pairs: Sequence[Pair]) -> list[Answers]:
    teachers = [NeuralScorer(Model.read(SHIPPED[FIRST_ACTIVE[question]])) for question in ("facts", "request")]
    (facts, _), (request, _) = score_together(teachers, pairs)
    return list(map(Answers, pairs, facts.round(3).tolist(), request.round(3).tolist()))


def answers_loss(learner: AdapterLearner, batch: Sequence[Answers]) -> Tensor:
    outputs = learner.outputs([row.pair for row in batch])
    log_odds = torch.stack([learner.base.order_log_odds(outputs, head) for head in ("match", "request")], dim=1)
    targets = outputs.new_tensor([[row.facts or 0, row.request or 0] for row in batch])
    is_known = outputs.new_tensor([[row.facts is not None, row.request is not None] for row in batch])
    return binary_cross_entropy_with_logits(log_odds, targets, is_known)


def _as_answers(rows: Sequence[meanings.Related]) -> list[Answers]:
    return [Answers(pair, relation and float(relation == "same"), request) for pair, relation, request in rows]


def _variant_pairs() -> Iterator[Pair]:
    for group in meanings.groups("train"):
        if "?" in group.anchor:
            yield from map(Pair._make, combinations([text for mark, text in group.variants if mark != "="], 2))
