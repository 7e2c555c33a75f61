"""The sections of the Benchmarks page. They read committed figures only: no corpus and no model."""

from typing import Any

import streamlit as st

from paraphrase.api import benchmarks
from paraphrase.api.benchmarks import Ablation, Benchmark
from paraphrase.core.decision import QUESTION_TITLES, Question
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import MEANINGS, TITLES, shown
from paraphrase.evaluation.papers import PUBLISHED_SHARE_WITH_ENTITIES
from paraphrase.evaluation.summary import Summary
from paraphrase.ui import theme
from paraphrase.ui.benchmarks import plots
from paraphrase.ui.link import Link

LINK = Link("benchmarks")
FIRST_CURVES = 4


def choose(summary: Summary) -> tuple[Benchmark, str]:
    """A corpus opens on its headline figure."""
    LINK.follow("benchmark")
    titles = {name: corpus.title for name, corpus in CORPORA.items()}
    benchmark = benchmarks.benchmark(summary, LINK.one("benchmark", titles) or "msrpc")
    corpus, metric = benchmark.corpus, LINK.one("figure", TITLES) or benchmark.headline
    with st.container(horizontal=True, gap="medium"):
        st.segmented_control(
            "Question",
            list(dict.fromkeys(one.question for one in CORPORA.values())),
            default=corpus.question,
            required=True,
            format_func=QUESTION_TITLES.__getitem__,
            **LINK.showing("question", corpus.question, lambda new: LINK.set(benchmark=_asking(new)[0], figure=None)),
        )
        st.segmented_control(
            "Test split of",
            _asking(corpus.question),
            default=corpus.name,
            required=True,
            format_func=titles.__getitem__,
            **LINK.control("benchmark", corpus.name, resets=["figure"]),
        )
        st.selectbox(
            "Figure",
            TITLES,
            list(TITLES).index(metric),
            format_func=TITLES.__getitem__,
            help="\n\n".join(f"**{title}.** {MEANINGS[name]}." for name, title in TITLES.items()),
            width=190,
            **LINK.control("figure", metric),
        )
    return benchmark, metric


def _asking(question: Question) -> list[str]:
    return [name for name, corpus in CORPORA.items() if corpus.question == question]


def scorers(benchmark: Benchmark, metric: str) -> None:
    corpus = benchmark.corpus
    plot, notes = st.columns([2, 1], gap="large")
    with plot:
        if benchmark.entries:
            _dot_plot(*plots.beside_papers(benchmark, metric), key="scorers", height=110 + 28 * len(benchmark.entries))
        else:
            st.info("No figures are committed for this corpus. The Errors page measures any scorer on it.")
    with notes:
        if baseline := benchmark.always_yes:
            kind = "model-labelled pairs of our own" if corpus.built_in else "pairs"
            share = baseline.positives / baseline.pairs
            st.markdown(f"**{baseline.pairs:,} {kind}**, of which {share:.0%} mean the same.")
        if benchmark.has_parts:
            st.caption("Some scorers were measured on a part of them. **Pairs** says how many each figure rests on.")
        for caveat in benchmark.caveats:
            st.caption(f"**{caveat.mark}** {caveat.text}")
        if any(result.tuned for result in benchmark.results):
            st.caption("A tuned threshold is the most accurate one on training pairs, in place of paper 1's 0.7.")
        link = {"corpus": corpus.name, "split": "test"}
        st.page_link("pages/errors.py", label="Browse the errors", icon=":material/troubleshoot:", query_params=link)


def _dot_plot(figure: Any, numbers: plots.Numbers, *, key: str, height: int) -> None:
    """Where there is no room for both the dots and their numbers, as on a phone, the numbers stand alone."""
    names = dict.fromkeys(name for column in numbers.values() for name in column)
    rows = [[figure.layout.xaxis.title.text, *numbers]]
    rows += [[name, *(column.get(name, "") for column in numbers.values())] for name in names]
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    with st.container(key=f"dot-plot {key}", gap=None):
        theme.plot(figure, key=key, height=height)
        st.html(f'<table class="slices numbers-alone">{body}</table>')


def curves(summary: Summary, benchmark: Benchmark) -> None:
    results = {result.scorer: result for result in benchmark.results}
    best, key = list(results)[:FIRST_CURVES], f"curves {benchmark.corpus.name}"
    names = st.pills("Curves of", list(results), selection_mode="multi", default=best, key=key)
    chosen = [results[name] for name in names]
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Precision and recall", anchor=False, help="Each point is one threshold. Higher is better.")
        theme.plot(plots.precision_recall(chosen), key="precision-recall", height=320)
    with right:
        st.subheader("Calibration", anchor=False, help="On the diagonal, a score can be read as a probability.")
        points = {result.scorer: result.calibration for result in chosen}
        if summary.pooled and "neural" in names and benchmark.corpus.question == "point":
            points["neural, pooled corpora"] = summary.pooled.points
        theme.plot(plots.calibration(points), key="calibration", height=320)


def table(benchmark: Benchmark) -> None:
    if by_kind := [result for result in benchmark.results if result.kinds]:
        st.subheader("Right verdicts by kind", anchor=False)
        theme.plot(plots.kinds(by_kind), key="kinds", height=80 + 20 * max(len(result.kinds) for result in by_kind))
    rows = [
        {"Scorer": result.scorer, "Pairs": f"{result.figures.pairs:,}", "Threshold": f"{result.figures.threshold:.2f}"}
        | {title: result.figures.shown(name) for name, title in TITLES.items()}
        | ({} if result.pearson is None else {"Pearson's r": shown(result.pearson)})
        | {"Signature": result.signature}
        for result in benchmark.results
    ]
    with st.expander("The figures and their signatures"):
        st.dataframe(rows, height="content")


def paper_1(summary: Summary) -> None:
    st.header("Paper 1: how many pairs name an entity", anchor=False)
    st.caption(
        f"The paper finds a name in more than {PUBLISHED_SHARE_WITH_ENTITIES:.0%} of the pairs of MSRPC and "
        "TREC-9. Its entity score needs one in both sentences. These are the test splits, as our tagger reads them."
    )
    theme.plot(plots.entity_shares(summary.entities), key="entities", height=260)


def paper_2(studies: list[Ablation]) -> None:
    st.header("Paper 2: what each part adds", anchor=False)
    st.caption(
        "sentmod reads each sentence, pairwise compares their words, deep does both, and augdeep adds statistical "
        "features. Bars span one standard deviation over seeds. Our word vectors are not the paper's."
    )
    for column, study in zip(st.columns(len(studies), gap="large"), studies, strict=True):
        with column:
            _dot_plot(*plots.ablation(study), key=f"ablation {study.corpus.name}", height=250)
            if study.curves:
                st.subheader("Learning curve", anchor=False)
                theme.plot(plots.learning_curve(study), key=f"learning {study.corpus.name}", height=250)
