"""Benchmarks: the shipped scorers on the corpora, beside the papers' own numbers."""

from paraphrase.api import benchmarks
from paraphrase.ui.benchmarks import panels

summary = benchmarks.committed()
benchmark, metric = panels.choose(summary)
panels.scorers(benchmark, metric)
if benchmark.entries:
    panels.curves(summary, benchmark)
    panels.table(benchmark)
panels.paper_2(benchmarks.ablations(summary))
panels.paper_1(summary)
