"""The committed figures as plots."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from paraphrase.api.benchmarks import Ablation, Benchmark, ScorerResult
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.evaluation.metrics import TITLES
from paraphrase.evaluation.summary import BenchmarkResult, CalibrationPoint, EntityShares, Spread
from paraphrase.ui import theme

LEGEND = {"orientation": "h", "x": 0, "y": 1.04, "yanchor": "bottom"}
GUIDE = {"color": theme.NEUTRAL, "width": 1, "dash": "dot"}
OURS = {"color": theme.SAME, "size": 10}
PAPERS = {"color": theme.DIFFERENT, "size": 10, "symbol": "diamond"}
TUNED = {"color": theme.SERIES[2], "size": 9, "symbol": "square-open", "line": {"width": 2}}
NUMBERS_WIDTH = 58  # pixels for each column

Numbers = dict[str, dict[str, str]]  # by column, then by row


def beside_papers(benchmark: Benchmark, metric: str) -> tuple[Any, Numbers]:
    """A row a scorer: our figure with its interval, the paper's, and ours at the threshold best on training data."""
    figure, rows = go.Figure(), {_row_name(entry): entry for entry in benchmark.entries}
    ours = {name: getattr(entry.result.figures, metric) for name, entry in rows.items()}
    intervals = [(ours[name], entry.result.figures.intervals.get(metric)) for name, entry in rows.items()]
    errors = {
        "array": [interval.high - x if interval else 0 for x, interval in intervals],
        "arrayminus": [x - interval.low if interval else 0 for x, interval in intervals],
    }
    published = {name: entry.published.get(metric) for name, entry in rows.items()}
    tuned = {name: getattr(entry.result.tuned, metric, None) for name, entry in rows.items()}
    if metric in ("auc", "calibration_error"):  # no threshold moves these
        tuned = {}
    _dots(figure, "Ours, 95% interval", ours, OURS, errors)
    _dots(figure, "Ours, tuned threshold", tuned, TUNED)
    _dots(figure, "The paper's", published, PAPERS)
    columns = {"Ours": _shown(ours), "Tuned": _shown(tuned), "Paper": _shown(published)}
    if benchmark.has_parts:
        columns["Pairs"] = {name: f"{entry.result.figures.pairs:,}" for name, entry in rows.items()}
    numbers = _write_beside(figure, columns)
    if (floor := getattr(benchmark.always_yes, metric, None)) is not None:
        figure.add_vline(floor, line=GUIDE, name="Always “same”", showlegend=True)
    figure.update_yaxes(categoryorder="array", categoryarray=list(rows)[::-1], showgrid=True)
    return figure.update_layout(legend=LEGEND, xaxis_title=TITLES[metric]), numbers


def _row_name(entry: ScorerResult) -> str:
    marks, scorer = ", ".join(caveat.mark for caveat in entry.caveats), entry.result.scorer
    return f"{scorer} · {entry.papers_name}<sup>{marks}</sup>" if entry.published else scorer


def _shown(values: Mapping[str, float | None]) -> dict[str, str]:
    return {row: f"{value:.3f}" for row, value in values.items() if value is not None}


def _write_beside(figure: Any, columns: Numbers) -> Numbers:
    """The dots' values in columns to their right, so that none has to be hovered over."""
    filled = {title: values for title, values in columns.items() if values}
    figure.update_layout(margin_r=NUMBERS_WIDTH * len(filled) + 4)
    for place, (title, values) in enumerate(filled.items(), 1):
        where = {"xref": "paper", "x": 1, "xshift": NUMBERS_WIDTH * place, "xanchor": "right", "showarrow": False}
        figure.add_annotation(text=f"<b>{title}</b>", yref="paper", y=1, yanchor="bottom", **where)
        for row, text in values.items():
            figure.add_annotation(text=text, y=row, **where)
    return filled


def _dots(
    figure: Any, name: str, values: Mapping[str, float | None], marker: object, errors: dict[str, Any] | None = None
) -> None:
    if any(value is not None for value in values.values()):
        figure.add_scatter(
            x=list(values.values()),
            y=list(values),
            name=name,
            mode="markers",
            marker=marker,
            error_x=errors and errors | {"thickness": 2, "width": 0, "color": theme.SAME},
            hovertemplate="%{x:.3f}",
            showlegend=True,
        )


def precision_recall(results: Sequence[BenchmarkResult]) -> Any:
    figure = go.Figure()
    for n, result in enumerate(results):
        points = result.precision_recall
        figure.add_scatter(
            x=[point.recall for point in points],
            y=[point.precision for point in points],
            customdata=[point.threshold for point in points],
            name=result.scorer,
            mode="lines" if len(points) > 10 else "lines+markers",
            line=_line(n),
            hovertemplate="Threshold %{customdata:.2f}: precision %{y:.3f}, recall %{x:.3f}",
        )
    figure.update_layout(legend=LEGEND, showlegend=True, xaxis_title="Recall", yaxis_title="Precision")
    return figure.update_xaxes(range=(0, 1.01))


def calibration(curves: Mapping[str, Sequence[CalibrationPoint]]) -> Any:
    figure = go.Figure()
    figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=GUIDE)
    for n, (name, points) in enumerate(curves.items()):
        total = sum(point.pairs for point in points)
        figure.add_scatter(
            x=[point.mean_score for point in points],
            y=[point.share_positive for point in points],
            customdata=[point.pairs for point in points],
            name=name,
            mode="lines+markers",
            line=_line(n),
            marker={"size": [4 + 16 * (point.pairs / total) ** 0.5 for point in points], "line": {"width": 0}},
            hovertemplate="Score about %{x:.2f}: %{y:.0%} of %{customdata:,} mean the same",
        )
    figure.update_layout(
        legend=LEGEND, showlegend=True, xaxis_title="Mean score", yaxis_title="Share that mean the same"
    )
    return figure.update_xaxes(range=(-0.03, 1.03)).update_yaxes(range=(-0.05, 1.05))


def _line(n: int) -> dict[str, Any]:
    return {"color": theme.SERIES[n % len(theme.SERIES)], "dash": "solid" if n < len(theme.SERIES) else "dash"}


def ablation(study: Ablation) -> tuple[Any, Numbers]:
    figure, spreads = go.Figure(), {name: by_share[1] for name, by_share in study.by_share.items() if 1 in by_share}
    means = {name: spread.mean for name, spread in spreads.items()}
    _dots(figure, "Ours, this corpus alone", means, OURS, _deviations(list(spreads.values())))
    _dots(figure, "Shipped, both corpora", study.shipped, TUNED)
    _dots(figure, "The paper's", study.published, PAPERS)
    columns = {"Ours": _shown(means), "Shipped": _shown(study.shipped), "Paper": _shown(study.published)}
    numbers = _write_beside(figure, columns)
    figure.update_yaxes(categoryorder="array", categoryarray=list(study.published)[::-1], showgrid=True)
    return figure.update_layout(legend=LEGEND, xaxis_title=f"{TITLES[study.metric]} on {study.corpus.title}"), numbers


def learning_curve(study: Ablation) -> Any:
    figure = go.Figure()
    for n, (scorer, spreads) in enumerate(study.curves.items()):
        figure.add_scatter(
            x=list(spreads),
            y=[spread.mean for spread in spreads.values()],
            error_y=_deviations(list(spreads.values())),
            name=scorer,
            mode="lines+markers",
            line=_line(n),
            hovertemplate="%{y:.3f}",
        )
    figure.update_xaxes(title=f"Share of the training pairs of {study.corpus.title}", tickformat=".0%")
    return figure.update_layout(legend=LEGEND, showlegend=True, yaxis_title=TITLES[study.metric])


def _deviations(spreads: Sequence[Spread]) -> dict[str, Any]:
    return {"array": [spread.deviation or 0 for spread in spreads]}


def entity_shares(by_corpus: Mapping[str, EntityShares]) -> Any:
    figure = go.Figure()
    for part, name, colour in (
        ("both", "In both sentences", theme.SAME),
        ("one", "In one", theme.SERIES[4]),
        ("neither", "In neither", theme.NEUTRAL),
    ):
        figure.add_bar(
            x=[getattr(shares, part) for shares in by_corpus.values()],
            y=[CORPORA[corpus].title for corpus in by_corpus],
            name=name,
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:.0%}",
            textposition="inside",
            textangle=0,
            hovertemplate="%{x:.1%}",
        )
    figure.update_layout(
        barmode="stack", legend=LEGEND | {"traceorder": "normal"}, uniformtext={"minsize": 11, "mode": "hide"}
    )
    return figure.update_xaxes(tickformat=".0%", range=(0, 1)).update_yaxes(autorange="reversed")


def kinds(results: Sequence[BenchmarkResult]) -> Any:
    """The share of right verdicts for each kind of everyday edit, or each pair of languages."""
    cells = [(result.scorer, kind) for result in results for kind in result.kinds]
    heatmap = go.Heatmap(
        x=[scorer for scorer, _ in cells],
        y=[kind.name for _, kind in cells],
        z=[1 - kind.error_rate for _, kind in cells],
        text=[kind.pairs for _, kind in cells],
        zmin=0,
        zmax=1,
        colorscale=[theme.DIFFERENT, "#eef1f4", theme.SAME],
        showscale=False,
        texttemplate="%{z:.0%}",
        xgap=2,
        ygap=2,
        hovertemplate="%{x} on %{y}: %{z:.0%} of %{text} right<extra></extra>",
    )
    return go.Figure(heatmap).update_xaxes(side="top").update_yaxes(autorange="reversed", showgrid=False)
