"""Named, repeatable training runs of the neural model."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from torch import Tensor

from paraphrase.catalogue import MULTILINGUAL_BASE, NLI_BASE, SMALL_BASE
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.benchmarks import CORPORA, edits
from paraphrase.resources import Resources
from paraphrase.scorers.models import ModelRecord
from paraphrase.training import curricula, distillation
from paraphrase.training.lessons import lesson_loss
from paraphrase.training.loop import Example, Schedule, example_loss

REPORTED_PAIRS = 150  # of each source's development pairs
CALIBRATION_PAIRS = 400  # of the rest

GENERAL = ModelRecord("transformer", "", 0, NLI_BASE.name, non_commercial=True)
STRICT = ModelRecord("transformer", "", 0, NLI_BASE.name, question="facts", orders="least")
INTENT = ModelRecord("transformer", "", 0, NLI_BASE.name, question="request", head="request", cosine_weight=8.0)
STRICT_FAST = replace(STRICT, base=SMALL_BASE.name, orders="one")
INTENT_FAST = replace(STRICT_FAST, question="request", head="request", cosine_weight=8.0)
MULTILINGUAL = replace(STRICT, base=MULTILINGUAL_BASE.name, non_commercial=True)


class Development(NamedTuple):
    calibration: list[LabelledPair]
    reported: list[LabelledPair]


@dataclass(frozen=True)
class Recipe:
    summary: str
    corpora: tuple[str, ...]
    examples: Callable[[Resources], Sequence[Any]]  # of the kind that `loss` reads
    schedule: Schedule
    after: str | None = None  # the recipe whose weights this one starts from
    averaged: bool = False  # it ends halfway between those weights and its own, which keeps more of what they knew
    record: ModelRecord = GENERAL  # what the model is, before its calibration
    loss: Callable[[Any, Any], Tensor] = example_loss
    accepts: float | None = None  # the share of development's rewordings that must score 0.5; else the best fit

    def then(self, name: str, what: str, examples: Callable[[Resources], Sequence[Any]], rate: float) -> "Recipe":
        """A further stage of this recipe, which is listed as `name`."""
        schedule = replace(self.schedule, learning_rate=rate, seed=self.schedule.seed + 1)
        return replace(self, summary=f"`{name}`, then {what}", examples=examples, schedule=schedule, after=name)

    def development(self, resources: Resources) -> Development:
        if self.record.question == "point":
            sources, extra = [development_pairs(resources, corpus) for corpus in self.corpora], edits("dev")
        elif self.record is MULTILINGUAL:
            sources, extra = [curricula.translated_development(resources)], []
        else:
            sources, extra = [curricula.development(self.record.question)], []
        return Development(
            [row for rows in sources for row in rows[REPORTED_PAIRS:][:CALIBRATION_PAIRS]] + extra,
            [row for rows in sources for row in rows[:REPORTED_PAIRS]],
        )


def as_examples(pairs: Iterable[LabelledPair]) -> list[Example]:
    return [Example(row.pair, float(row.label)) for row in pairs if row.label is not None]


def development_pairs(resources: Resources, corpus: str) -> list[LabelledPair]:
    """A corpus's decided development pairs in a fixed random order, so that any stretch of them is a fair sample."""
    pairs = [row for row in CORPORA[corpus].read(resources, "dev") if row.label is not None]
    return random.Random(0).sample(pairs, len(pairs))


def _clean(resources: Resources) -> list[Example]:
    msrpc, paws = (CORPORA[name].read(resources, "train") for name in ("msrpc", "paws"))
    return as_examples([*msrpc, *paws[:4_000]])


def _mixed(resources: Resources) -> list[Example]:
    msrpc, paws, pit = (CORPORA[name].read(resources, "train") for name in ("msrpc", "paws", "pit"))
    return as_examples([*msrpc, *paws[4_000:], *random.Random(0).sample(pit, 5_000), *edits("train")])


def _general(resources: Resources) -> list[Example]:
    msrpc, paws, pit = (as_examples(CORPORA[name].read(resources, "train")) for name in ("msrpc", "paws", "pit"))
    chance = random.Random(1)
    others = [example for rows in (paws, pit, as_examples(edits("train"))) for example in chance.sample(rows, 2_000)]
    return [*msrpc, *map(Example.swapped, msrpc), *others]


_PUBLIC = Recipe(
    "The first stage of `strict` and `intent`: the corpora that allow commercial use, and our edits",
    ("paws", "pawsx", "stackfaq", "clinc150", "semantoneg", "counterfactual-snli"),
    curricula.public,
    Schedule(1, 5e-4, by_length=False),
    record=STRICT,
    loss=lesson_loss,
    accepts=0.97,
)
_WRITTEN = _PUBLIC.then("public", "our own groups of related texts", curricula.written, 4e-4)
_TOPICAL = _WRITTEN.then("written", "close but different requests", curricula.topical, 4e-4)
_REORDERED = _TOPICAL.then("topical", "PAWS again", curricula.reordered, 3e-4)
_DISTILLED = Recipe(
    "The first stage of the `-fast` models, which learn from labels, and from `strict` and `intent`",
    _PUBLIC.corpora,
    distillation.examples,
    Schedule(1, 8e-4, by_length=False),
    record=STRICT_FAST,
    loss=distillation.answers_loss,
    accepts=0.95,
)
_FAST = _DISTILLED.then("distilled", "close but different requests", distillation.topical, 6e-4)

RECIPES = {
    "clean": Recipe("MSRPC and 4,000 PAWS pairs; it has seen no tweet", ("msrpc", "paws"), _clean, Schedule(1, 4e-4)),
    "mixed": Recipe(
        "`clean`, then MSRPC again, 3,000 more PAWS pairs, 5,000 of PIT's and our edits",
        ("msrpc", "paws", "pit"),
        _mixed,
        Schedule(1, 3e-4, seed=1),
        after="clean",
    ),
    "general": Recipe(
        "The shipped model: `mixed`, then MSRPC in both orders and 2,000 pairs each of PAWS, PIT and our edits",
        ("msrpc", "paws", "pit"),
        _general,
        Schedule(1, 3e-4, seed=2),
        after="mixed",
        averaged=True,
    ),
    "public": _PUBLIC,
    "written": _WRITTEN,
    "topical": _TOPICAL,
    "strict": replace(_REORDERED, summary=f"The shipped `strict`: {_REORDERED.summary}"),
    "intent": replace(
        _REORDERED,
        summary="The shipped `intent`: the same weights as `strict`, read for requests",
        record=INTENT,
        accepts=0.7,
    ),
    "distilled": _DISTILLED,
    "strict-fast": replace(_FAST, summary=f"The shipped `strict-fast`: {_FAST.summary}"),
    "intent-fast": replace(
        _FAST,
        summary="The shipped `intent-fast`: `strict-fast`'s weights, read for requests",
        record=INTENT_FAST,
        accepts=0.65,
    ),
    "multilingual": Recipe(
        "The shipped `multilingual`: PAWS-X in six languages and against English, PAWS, and our own groups",
        ("paws", "pawsx"),
        curricula.translated,
        Schedule(1, 5e-4, batch_size=8, by_length=False),
        record=MULTILINGUAL,
        loss=lesson_loss,
    ),
}
