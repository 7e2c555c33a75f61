"""The recipes of the shipped transformers, which `paraphrase train --recipe NAME` runs in a checkout."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load, save
from torch import Tensor

from paraphrase.catalogue import MULTILINGUAL_BASE, NLI_BASE, SMALL_BASE
from paraphrase.core.pair import LabelledPair
from paraphrase.core.progress import Progress
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import edits
from paraphrase.resources import Resources
from paraphrase.scorers.models import ADAPTER_FILE, ModelRecord
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.scorers.transformer.scorer import cosines
from paraphrase.training import adapter
from paraphrase.training.calibration import calibrated, with_record
from paraphrase.training.examples import as_examples, development_pairs
from paraphrase.training.loop import Example, Schedule, example_loss
from paraphrase.training.runs import Reporter
from recipes import curricula
from recipes.lessons import lesson_loss

DEVELOPMENT_PAIRS = 400  # of each corpus


_BARE = ModelRecord("transformer", "", 0, NLI_BASE.name)
GENERAL = replace(
    _BARE, non_commercial=True, checks=("shared sentences", "literals", "english"), both_orders=(0.08, 0.94)
)
STRICT = replace(
    _BARE,
    question="facts",
    orders="least",
    checks=("sentences", "literals", "small edits", "english"),
    both_orders=(0.1, 1.0),
)
INTENT = replace(
    _BARE,
    question="request",
    head="request",
    cosine_weight=16.0,
    scale=0.4,  # where calibration starts from
    offset=-5.0,
    embedder="requests",
    checks=("shared passages", "literals", "english"),
    both_orders=(0.15, 0.97),
)
STRICT_FAST = replace(STRICT, base=SMALL_BASE.name)
INTENT_FAST = replace(INTENT, base=SMALL_BASE.name, orders="one", both_orders=None, network_from=0.68)
MULTILINGUAL = replace(STRICT, base=MULTILINGUAL_BASE.name, checks=("sentences", "literals", "small edits"))


@dataclass(frozen=True)
class Recipe:
    record: ModelRecord  # what the model is, before its calibration
    corpora: tuple[str, ...]  # that it learns from
    examples: Callable[[Resources], Sequence[Any]]  # of the kind that `loss` reads
    schedule: Schedule
    development: Callable[[Resources], list[LabelledPair]]  # what it is calibrated on
    loss: Callable[[Any, Any], Tensor] = example_loss
    after: "Recipe | None" = None  # whose weights this one starts from
    kept: float = 1  # the share of its own change that it keeps. The rest goes back to what it started from
    passed: float = 0.02  # the share of different pairs that may be surely the same
    refused: float = 0.02  # and of same pairs that may be surely different

    def train(self, seed: int, resources: Resources, folder: Path, checkpoint: Path, reporter: Reporter) -> None:
        """Each stage has its own checkpoint, so on a resume a finished stage takes no step."""
        file, examples, start = folder / ADAPTER_FILE, self.examples(resources), None
        if self.after:
            self.after.train(seed, resources, folder, checkpoint.with_stem(f"{checkpoint.stem}-before"), reporter)
            start = load(file.read_bytes())
        schedule = replace(self.schedule, seed=self.schedule.seed + seed)
        # Lessons teach the request output too, whichever output the finished model reads.
        record = replace(self.record, head="request") if self.loss is lesson_loss else self.record
        adapter.train(record, file if start else None, examples, schedule, folder, checkpoint, reporter, self.loss)
        file.write_bytes(save(_shrunk(load(file.read_bytes()), start, self.kept)))

    def calibrated(self, scorer: NeuralScorer, rows: Sequence[LabelledPair], progress: Progress) -> ModelRecord:
        record = scorer.record
        if record.network_from:
            pairs = [row.pair for row in rows]
            far_apart = list(compress(pairs, cosines(pairs, record.embedder) < record.network_from))
            typical = round(float(np.median(scorer.transformer.log_odds(far_apart))), 2)
            scorer = with_record(scorer, replace(record, typical_log_odds=typical))
        return calibrated(scorer, rows, progress, self.passed, self.refused)


def _shrunk(end: dict[str, Tensor], start: dict[str, Tensor] | None, kept: float) -> dict[str, Tensor]:
    """An adapter part of the way from `start`, or from the bare base model, to `end`."""
    if start:
        return {name: start[name].float().lerp(end[name].float(), kept).half() for name in end}
    return {name: weight * kept if "lora_B" in name else weight for name, weight in end.items()}


def _development(corpora: Sequence[str], resources: Resources) -> list[LabelledPair]:
    return [row for corpus in corpora for row in development_pairs(resources, corpus)[:DEVELOPMENT_PAIRS]]


def _clean(resources: Resources) -> list[Example]:
    """It has seen no tweet, so it shows what retraining gains on them."""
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


_NEWS, _NEWS_AND_TWEETS = ("msrpc", "paws"), ("msrpc", "paws", "pit")
_CLEAN = Recipe(GENERAL, _NEWS, _clean, Schedule(1, 4e-4), partial(_development, _NEWS))
_MIXED = replace(
    _CLEAN,
    corpora=_NEWS_AND_TWEETS,
    examples=_mixed,
    schedule=Schedule(1, 3e-4, seed=1),
    development=partial(_development, _NEWS_AND_TWEETS),
    after=_CLEAN,
)
_STRICT = Recipe(
    STRICT,
    ("paws", "pawsx", "condaqa", "iterater", "wikisplit", "stackfaq", "clinc150", "semantoneg", "counterfactual-snli"),
    curricula.english,
    Schedule(1, 6e-4, batch_size=24, by_length=False),
    curricula.edits_development,
    lesson_loss,
    kept=0.8,
    passed=0.035,  # by the network alone: the check of small edits stops most of those
)
_INTENT = replace(_STRICT, record=INTENT, development=curricula.requests_development, passed=0.025, refused=0.01)
_FAST_SCHEDULE = replace(_STRICT.schedule, learning_rate=1e-3)

RECIPES = {
    "clean": _CLEAN,
    "mixed": _MIXED,
    "general": replace(_MIXED, examples=_general, schedule=Schedule(1, 3e-4, seed=2), after=_MIXED, kept=0.5),
    "strict": _STRICT,
    "intent": _INTENT,
    "strict-fast": replace(_STRICT, record=STRICT_FAST, schedule=_FAST_SCHEDULE),
    "intent-fast": replace(_INTENT, record=INTENT_FAST, schedule=_FAST_SCHEDULE),
    "multilingual": Recipe(
        MULTILINGUAL,
        ("paws", "pawsx", "condaqa", "iterater"),
        curricula.translated,
        Schedule(1, 5e-4, batch_size=8, by_length=False),
        curricula.translated_development,
        lesson_loss,
        kept=0.8,
        passed=0.035,
    ),
}
