"""The sections of the Benchmarks page. They read committed figures only: no corpus and no model."""

import streamlit as st

from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation import papers
from paraphrase.evaluation.metrics import MEANINGS, METRICS, TITLES, shown
from paraphrase.evaluation.summary import Summary, experiments
from paraphrase.ui import theme
from paraphrase.ui.benchmarks import plots

HEADLINES = {"msrpc": "accuracy", "pit": "f1"}  # the figure that paper 2 leads with on each corpus


def choose() -> tuple[str, str]:
    with st.container(horizontal=True, gap="medium"):
        corpus = st.segmented_control(
            "Test split of",
            list(CORPORA),
            default="msrpc",
            required=True,
            format_func=lambda name: CORPORA[name].title,
            key="benchmark",
            bind="query-params",
        )
        metric = st.selectbox(
            "Figure",
            METRICS,
            format_func=TITLES.__getitem__,
            help="\n\n".join(f"**{TITLES[name]}.** {MEANINGS[name]}." for name in METRICS),
            key="figure",
            bind="query-params",
            width=190,
        )
    return corpus, metric


def scorers(summary: Summary, corpus: str, metric: str) -> None:
    results, baseline = summary.on(corpus), summary.always_yes[corpus]
    plot, notes = st.columns([2, 1], gap="large")
    with plot:
        theme.plot(plots.beside_papers(results, metric, baseline), key="scorers", height=360)
    with notes:
        kind = "model-labelled pairs of our own" if CORPORA[corpus].built_in else "pairs"
        st.markdown(f"**{baseline.pairs:,} {kind}**, of which {baseline.positives / baseline.pairs:.0%} mean the same.")
        for caveat in papers.CAVEATS:
            if corpus in caveat.corpora:
                st.caption(f"**{caveat.mark}** {caveat.text}")
        if any(result.tuned for result in results):
            st.caption("A tuned threshold is the most accurate one on training pairs, in place of paper 1's 0.7.")
        link = {"corpus": CORPORA[corpus].title}
        st.page_link("pages/errors.py", label="Browse the errors", icon=":material/troubleshoot:", query_params=link)


def curves(summary: Summary, corpus: str) -> None:
    results = {result.scorer: result for result in summary.on(corpus)}
    leading = [name for name in ("neural", "augdeep", "hybrid", "tfidf") if name in results]
    names = st.pills("Curves of", list(results), selection_mode="multi", default=leading, key="curves")
    chosen = [results[name] for name in names]
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Precision and recall", anchor=False, help="Each point is one threshold. Higher is better.")
        theme.plot(plots.precision_recall(chosen), key="precision-recall", height=320)
    with right:
        st.subheader("Calibration", anchor=False, help="On the diagonal, a score can be read as a probability.")
        points = {result.scorer: result.calibration for result in chosen}
        if summary.pooled and "neural" in names:
            points["neural, all corpora"] = summary.pooled.points
        theme.plot(plots.calibration(points), key="calibration", height=320)


def table(summary: Summary, corpus: str) -> None:
    results = summary.on(corpus)
    if results and results[0].kinds:
        st.subheader("Right verdicts by kind of edit", anchor=False)
        theme.plot(plots.kinds(results), key="kinds", height=560)
    rows = [
        {"Scorer": result.scorer, "Threshold": f"{result.figures.threshold:.2f}"}
        | {title: result.figures.shown(name) for name, title in TITLES.items()}
        | ({} if result.pearson is None else {"Pearson's r": shown(result.pearson)})
        | {"Signature": result.signature}
        for result in results
    ]
    with st.expander("The figures and their signatures"):
        st.dataframe(rows, height="content")


def paper_1(summary: Summary) -> None:
    st.header("Paper 1: how many pairs name an entity", anchor=False)
    st.caption(
        f"The paper finds a name in more than {papers.PUBLISHED_SHARE_WITH_ENTITIES:.0%} of the pairs of MSRPC and "
        "TREC-9. Its entity score needs one in both sentences. These are the test splits, as our tagger reads them."
    )
    theme.plot(plots.entity_shares(summary.entities), key="entities", height=260)


def paper_2(summary: Summary) -> None:
    st.header("Paper 2: what each part adds", anchor=False)
    st.caption(
        "sentmod reads each sentence, pairwise compares their words, deep does both, and augdeep adds statistical "
        "features. Bars span one standard deviation over seeds. Our word vectors are not the paper's."
    )
    own = {corpus: [run for run in experiments() if run.corpus == run.trained_on == corpus] for corpus in HEADLINES}
    for column, (corpus, metric) in zip(st.columns(2, gap="large"), HEADLINES.items(), strict=True):
        with column:
            whole = [run for run in own[corpus] if run.share == 1]
            theme.plot(plots.ablation(corpus, metric, whole, summary.on(corpus)), key=f"ablation {corpus}", height=250)
            if len(whole) < len(own[corpus]):
                st.subheader("Learning curve", anchor=False)
                theme.plot(plots.learning_curve(corpus, metric, own[corpus]), key=f"learning {corpus}", height=250)
