"""Benchmarks: every shipped scorer on every corpus, beside the papers' own numbers."""

from paraphrase.evaluation.summary import Summary
from paraphrase.ui.benchmarks import panels

summary = Summary.load()
corpus, metric = panels.choose()
panels.scorers(summary, corpus, metric)
panels.curves(summary, corpus)
panels.table(summary, corpus)
panels.paper_2(summary)
panels.paper_1(summary)
