"""From the committed predictions to the summary that the Benchmarks page and docs/figures.md both draw on."""

import random
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from benchmarks import curves
from paraphrase.api.workspace import Workspace
from paraphrase.catalogue import ENTITY_TAGGER
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.benchmarks import CORPORA, POINT_CORPORA
from paraphrase.evaluation.metrics import always_yes, measure
from paraphrase.evaluation.papers import PAPER_1, PAPERS_NAMES
from paraphrase.evaluation.predictions import are_sure
from paraphrase.evaluation.report import evaluate
from paraphrase.evaluation.shipped import Shipped
from paraphrase.evaluation.summary import BenchmarkResult, EntityShares, PooledCalibration, Summary, SureShares
from paraphrase.resources import Resources
from paraphrase.scorers import Judge, Scorer, Scores, lexical
from paraphrase.text.analyser import Analyser

SHIPPED_SCORERS = (*PAPERS_NAMES, "neural")  # these are measured on every corpus in POINT_CORPORA
FEWEST_PAIRS = 100  # for a figure on a part of a test split
BY_KIND = ("everyday", "pawsx")
TUNING_PAIRS = 750
TUNING_SEED = 0


class EntityCoverage:
    """The share of a pair's two sentences that name an entity. As a scorer, it is cached and committed like one."""

    name = "entity-coverage"
    threshold = 1.0
    signature = f"{name}|tagger:{ENTITY_TAGGER.name}|rules:{lexical.REVISION}"

    def __init__(self, analyser: Analyser) -> None:
        self._tagger = analyser.entity_tagger

    def score(self, pairs: Sequence[Pair]) -> Scores:
        entities = self._tagger.of_all([text for pair in pairs for text in pair])
        return np.array([(bool(a) + bool(b)) / 2 for a, b in zip(entities[::2], entities[1::2], strict=True)])


def tuning_pairs(resources: Resources, corpus: str) -> list[LabelledPair]:
    """The pairs on which paper 1 chooses its threshold: 750 of MSRPC's training pairs, or 30% of TREC-9's sets."""
    if corpus == "msrpc":
        return random.Random(TUNING_SEED).sample(POINT_CORPORA[corpus].read(resources, "train"), TUNING_PAIRS)
    return POINT_CORPORA[corpus].read(resources, "dev") if corpus == "trec9" else []


def summarise(workspace: Workspace, thresholds: Mapping[str, float]) -> Summary:
    """A scorer's result rests on the test pairs whose scores are committed under its present signature."""
    summary, pooled = Summary(), []
    for name, corpus in CORPORA.items():
        items = corpus.read(workspace.resources, "test")
        decided = [item for item in items if item.label is not None]
        summary.always_yes[name] = always_yes(_labels(decided))
        if name in POINT_CORPORA:
            coverage = _committed(EntityCoverage(workspace.analyser), decided)
            coverage = coverage[~np.isnan(coverage)]
            summary.entities[name] = EntityShares(*(float(np.mean(coverage == share)) for share in (1, 0.5, 0)))
        for scorer_name, threshold in thresholds.items():
            scorer = workspace.scorers.get(scorer_name)
            if name == "msrpc" and scorer.question != "point":
                continue  # it has scores for these pairs only because MRPC-R1 labels them for another question
            scores = _committed(scorer, items)
            if (known := ~np.isnan(scores)).sum() < FEWEST_PAIRS:
                continue
            scored, scores = list(compress(items, known)), scores[known]
            report = evaluate(scorer, scored, scores, threshold)
            labels, scores = _labels(scored), scores[[item.label is not None for item in scored]]
            if scorer_name == "neural" and name in POINT_CORPORA:
                pooled.append((labels, scores))
            best = _best_threshold(workspace.resources, name, scorer)
            summary.results.append(
                BenchmarkResult(
                    corpus=name,
                    scorer=scorer_name,
                    signature=scorer.signature,
                    figures=report,
                    tuned=None if best is None else measure(labels, scores, best),
                    pearson=report.pearson,
                    precision_recall=curves.precision_recall(labels, scores),
                    calibration=curves.calibration(labels, scores),
                    kinds=report.topics if name in BY_KIND else [],
                    sure=_sure_shares(workspace, scorer, scored, scores, threshold),
                )
            )
    if pooled:
        labels, scores = map(np.concatenate, zip(*pooled, strict=True))
        figures = measure(labels, scores, thresholds["neural"])
        summary.pooled = PooledCalibration(figures, curves.calibration(labels, scores))
    return summary


def _sure_shares(
    workspace: Workspace, scorer: Judge, items: Sequence[LabelledPair], scores: Scores, threshold: float
) -> SureShares | None:
    """`scores` are those of the items that have a label."""
    if scorer.unsure is None:
        return None
    overrides = workspace.predictions.overrides(scorer, [item.pair.key() for item in items if item.label is not None])
    sure, same, labels = are_sure(scores, overrides, threshold, scorer.unsure), scores >= threshold, _labels(items) == 1
    return SureShares(
        sure=float(sure.mean()),
        right=float((same == labels)[sure].mean()) if sure.any() else None,
        passed=float((sure & same)[~labels].mean()),
        refused=float((sure & ~same)[labels].mean()),
    )


def _best_threshold(resources: Resources, corpus: str, scorer: Scorer) -> float | None:
    items = tuning_pairs(resources, corpus) if scorer.name in PAPER_1 else []
    return curves.best_threshold(_labels(items), _whole(scorer, items)) if items else None


def _committed(scorer: Scorer, items: Sequence[LabelledPair]) -> Scores:
    return Shipped().get(scorer.signature, [item.pair.key() for item in items])


def _whole(scorer: Scorer, items: Sequence[LabelledPair]) -> Scores:
    if np.isnan(scores := _committed(scorer, items)).any():
        raise SystemExit(f"Predictions are missing for {scorer.signature}. Run `python -m benchmarks.figures`.")
    return scores


def _labels(items: Sequence[LabelledPair]) -> Scores:
    return np.array([item.label for item in items if item.label is not None], dtype=np.float64)
