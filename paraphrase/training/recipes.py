"""Named, repeatable training runs of the neural model."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.benchmarks import CORPORA, edits
from paraphrase.resources import Resources
from paraphrase.training.loop import Example, Schedule


@dataclass(frozen=True)
class Recipe:
    summary: str
    corpora: tuple[str, ...]
    examples: Callable[[Resources], list[Example]]
    schedule: Schedule
    after: str | None = None  # the recipe whose weights this one starts from
    averaged: bool = False  # it ends halfway between those weights and its own, which keeps more of what they knew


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
}
