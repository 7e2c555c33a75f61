"""The committed figures behind the Benchmarks page, which need no corpus and no model to read."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

from pydantic import TypeAdapter

from paraphrase.evaluation.metrics import Figures
from paraphrase.evaluation.shipped import DATA
from paraphrase.evaluation.slices import SliceErrors

SUMMARY = DATA / "summary.json"
DEEP_RUNS = DATA / "deep.json"


class OperatingPoint(NamedTuple):
    threshold: float
    precision: float
    recall: float


class CalibrationPoint(NamedTuple):
    mean_score: float
    share_positive: float
    pairs: int


@dataclass(frozen=True)
class SureShares:
    """How often a model with unsure scores is sure, and how often wrongly."""

    sure: float  # of all verdicts
    right: float | None  # of the sure ones
    passed: float  # of the different pairs, those that are surely the same
    refused: float  # of the same pairs, those that are surely different


@dataclass(frozen=True)
class BenchmarkResult:
    """One scorer on those pairs of one corpus's test split for which its predictions are committed."""

    corpus: str
    scorer: str
    signature: str
    figures: Figures
    tuned: Figures | None  # at the threshold that is best on training data, where paper 1 chooses one
    pearson: float | None
    precision_recall: list[OperatingPoint]
    calibration: list[CalibrationPoint]
    kinds: list[SliceErrors]  # the kinds of everyday edit, or the languages
    sure: SureShares | None = None


@dataclass(frozen=True)
class EntityShares:
    """The shares of a corpus's test pairs by how many of the two sentences name an entity."""

    both: float
    one: float
    neither: float


@dataclass(frozen=True)
class PooledCalibration:
    """The neural scorer on the test splits of all the corpora that ask its question."""

    figures: Figures
    points: list[CalibrationPoint]


@dataclass
class Summary:
    """A scorer has a result only on the corpora for which its predictions are committed."""

    results: list[BenchmarkResult] = field(default_factory=list)
    always_yes: dict[str, Figures] = field(default_factory=dict)
    entities: dict[str, EntityShares] = field(default_factory=dict)
    pooled: PooledCalibration | None = None

    @classmethod
    def load(cls, path: Path = SUMMARY) -> "Summary":
        return TypeAdapter(cls).validate_json(path.read_bytes())

    def save(self, path: Path = SUMMARY) -> None:
        rounded = json.loads(TypeAdapter(Summary).dump_json(self), parse_float=lambda text: round(float(text), 6))
        path.write_text(json.dumps(rounded, separators=(",", ":"), allow_nan=False) + "\n", encoding="utf-8")

    def on(self, corpus: str) -> list[BenchmarkResult]:
        return [result for result in self.results if result.corpus == corpus]


class Spread(NamedTuple):
    mean: float
    deviation: float | None  # the sample standard deviation; None for a single seed


@dataclass(frozen=True)
class Experiment:
    """Runs of one of paper 2's networks that differ in their seed alone."""

    scorer: str
    trained_on: str  # a corpus, or "both"
    corpus: str
    share: float  # of the training pairs
    seeds: int
    figures: dict[str, Spread]


def experiments(path: Path = DEEP_RUNS) -> list[Experiment]:
    groups = defaultdict(list)
    for run in json.loads(path.read_bytes())["runs"] if path.exists() else []:
        groups[run["scorer"], run["trained_on"], run["corpus"], run["share"]].append(run)
    found = []
    for key, runs in groups.items():
        values = {name: [run[name] for run in runs] for name in ("accuracy", "precision", "recall", "f1")}
        figures = {name: _spread(seen) for name, seen in values.items() if None not in seen}
        found.append(Experiment(*key, seeds=len(runs), figures=figures))
    return sorted(found, key=lambda experiment: experiment.share)


def _spread(values: list[float]) -> Spread:
    return Spread(mean(values), stdev(values) if len(values) > 1 else None)
