"""The committed figures beside the papers' own. They need no corpus and no model."""

from dataclasses import dataclass
from functools import cache

from paraphrase.corpora.benchmarks import CORPORA, Corpus
from paraphrase.evaluation import papers
from paraphrase.evaluation.metrics import Figures
from paraphrase.evaluation.papers import Caveat
from paraphrase.evaluation.summary import BenchmarkResult, Experiment, Spread, Summary, experiments


@dataclass(frozen=True)
class ScorerResult:
    """Our result for a scorer, and its paper's where that has one for the corpus."""

    result: BenchmarkResult
    papers_name: str | None
    published: dict[str, float]
    caveats: list[Caveat]


@dataclass(frozen=True)
class Benchmark:
    corpus: Corpus
    headline: str
    always_yes: Figures | None
    entries: list[ScorerResult]  # best first, by the headline figure; only the scorers that were measured here

    @property
    def results(self) -> list[BenchmarkResult]:
        return [entry.result for entry in self.entries]

    @property
    def has_parts(self) -> bool:
        """Whether any scorer was measured on only a part of the test split."""
        return any(self.always_yes and result.figures.pairs < self.always_yes.pairs for result in self.results)

    @property
    def caveats(self) -> list[Caveat]:
        return sorted({caveat for entry in self.entries for caveat in entry.caveats})


@dataclass(frozen=True)
class Ablation:
    """Paper 2's networks on one corpus, from one part to all of them, each by the paper's headline figure."""

    corpus: Corpus
    metric: str
    published: dict[str, float]
    shipped: dict[str, float | None]
    by_share: dict[str, dict[float, Spread]]  # trained on this corpus alone, by the share of its pairs used

    @property
    def curves(self) -> dict[str, dict[float, Spread]]:
        return {scorer: by_share for scorer, by_share in self.by_share.items() if len(by_share) > 1}


@cache
def committed() -> Summary:
    return Summary.load()


def benchmark(summary: Summary, name: str) -> Benchmark:
    headline = papers.headline(CORPORA[name])
    entries = [
        ScorerResult(
            result,
            papers.PAPERS_NAMES.get(result.scorer),
            papers.PUBLISHED.get((name, result.scorer), {}),
            papers.caveats(name, result.scorer),
        )
        for result in sorted(summary.on(name), key=lambda result: -(getattr(result.figures, headline) or 0))
    ]
    return Benchmark(CORPORA[name], headline, summary.always_yes.get(name), entries)


def ablations(summary: Summary) -> list[Ablation]:
    runs = experiments()
    return [_ablation(summary, runs, corpus, metric) for corpus, metric in papers.HEADLINES.items()]


def _ablation(summary: Summary, runs: list[Experiment], corpus: str, metric: str) -> Ablation:
    own = [run for run in runs if run.corpus == run.trained_on == corpus and metric in run.figures]
    return Ablation(
        CORPORA[corpus],
        metric,
        published={name: papers.PUBLISHED[corpus, name][metric] for name in papers.PAPER_2},
        shipped={r.scorer: getattr(r.figures, metric) for r in summary.on(corpus) if r.scorer in papers.PAPER_2},
        by_share={name: {r.share: r.figures[metric] for r in own if r.scorer == name} for name in papers.PAPER_2},
    )
