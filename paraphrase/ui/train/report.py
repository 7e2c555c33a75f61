"""One model's report: the figures, the pairs fixed and broken, the slices and the general benchmarks."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from paraphrase.api import models
from paraphrase.api.models import ListedModel
from paraphrase.core.messages import counted
from paraphrase.core.pair import LABEL_NAMES, Pair
from paraphrase.evaluation.metrics import MEANINGS, TITLES
from paraphrase.scorers.models import ModelRecord
from paraphrase.ui.highlight import highlighted
from paraphrase.ui.session import literal, workspace
from paraphrase.ui.train.models import attempt

PAIRS_SHOWN = 100
FIGURES = ("accuracy", "precision", "recall", "f1")

Json = dict[str, Any]


def panel(model: ListedModel) -> None:
    record, report = model.record, model.report
    assert record
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(literal(model.name), anchor=False)
        if model.active_for:
            st.badge("Active", icon=":material/check:")
        elif record.kind != "deep":
            active = models.promotions(workspace(), record.question)[-1]
            st.button(
                "Promote",
                key=f"switch to {model.name} from {active}",
                type="secondary" if not report or report.advice == "beware" else "primary",
                help=f"Let this model give the verdict instead of {literal(active)}. One click rolls it back.",
                on_click=attempt(lambda: models.promote(model.name, replacing=active)),
            )
    if report is None:
        st.markdown(
            "This model was not trained here, so it has no report. Train one on your labels, and this is where you "
            "will see what it fixed and what it broke before you decide to use it."
        )
        st.caption(literal(model.licence))
        st.page_link("pages/benchmarks.py", label="See the shipped model's figures", icon=":material/bar_chart:")
        return

    {"promote": st.success, "beware": st.warning, "unclear": st.info}[report.advice](literal(report.conclusion))
    figures = report.figures
    _figures(figures)
    titles = [f"Fixed ({figures['fixed']})", f"Broken ({figures['broken']})", "Slices", "General benchmarks", "Details"]
    fixed, broken, slices, general, details = st.tabs(titles)
    with fixed:
        _pairs(figures["fixed_pairs"], model.name, "No held-out pair went from wrong to right.")
    with broken:
        _pairs(figures["broken_pairs"], model.name, "No held-out pair went from right to wrong.")
    with slices:
        rows = ([escape(s["name"]), s["pairs"], s["errors_before"], s["errors_after"]] for s in figures["slices"])
        _table(["Kind of pair", "Pairs", "Errors before", "Errors after"], rows)
    with general:
        _general(figures)
    with details:
        _details(model, record, figures["labels"])
    for note in figures["notes"]:
        st.caption(literal(note))


def _figures(report: Json) -> None:
    def cell(side: Json, metric: str) -> str:
        if side[metric] is None:
            return "–"
        interval = side["intervals"][metric]
        spread = f'<br><span class="muted">{interval[0]:.2f} to {interval[1]:.2f}</span>' if interval else ""
        return f"<b>{side[metric]:.3f}</b>{spread}"

    header = [f'<abbr title="{MEANINGS[metric]}">{TITLES[metric]}</abbr>' for metric in FIGURES]
    rows = (
        [f'{escape(report[side]["scorer"])}<br><span class="muted">{side}</span>']
        + [cell(report[side], metric) for metric in FIGURES]
        for side in ("before", "after")
    )
    _table(["On the holdout, with 95% intervals", *header], rows)


def _pairs(changed: list[Json], model: str, empty: str) -> None:
    if not changed:
        st.caption(empty)
        return
    rows = []
    for row in changed[:PAIRS_SHOWN]:
        pair = Pair(row["a"], row["b"])
        query = urlencode(pair._asdict() | {"scorer": model})
        link = f'<a href="./?{escape(query)}" target="_blank">Compare</a>'
        change = f"{row['before']:.2f} → <b>{row['after']:.2f}</b>"
        rows.append(["<br>".join(highlighted(pair)), LABEL_NAMES[row["label"]], change, link])
    _table(["Pair", "Label", '<abbr title="Of “same meaning”, before and after">Probability</abbr>', ""], rows, "pairs")
    if len(changed) > PAIRS_SHOWN:
        st.caption(f"These are the first {PAIRS_SHOWN} of {len(changed):,}. The Errors page browses them all.")


def _general(report: Json) -> None:
    rows = (
        [
            escape(corpus["corpus"]),
            corpus["after"]["pairs"],
            f"{corpus['before']['accuracy']:.3f}",
            f"{corpus['after']['accuracy']:.3f}",
            f"{100 * corpus['test']['difference']:+.1f} points"
            + ("" if corpus["test"]["significant"] else ' <span class="muted">within noise</span>'),
        ]
        for corpus in report["general"]
    )
    _table(["Development pairs of", "Pairs", "Accuracy before", "Accuracy after", "Change"], rows)


def _details(model: ListedModel, record: ModelRecord, labels: dict[str, int]) -> None:
    facts = {
        "Trained on": record.project or f"the {record.recipe} recipe",
        "Started from": record.parent or record.base or "nothing",
        "Created": record.created.replace("T", " ").replace("+00:00", " UTC"),
        "Seed": record.seed,
        "Labels learnt": f"{labels['train']:,}, of which {counted(labels['corrections'], 'correction')}",
        "Labels that set its calibration": f"{labels['calibrate']:,}",
        "Labels held out": f"{labels['holdout']:,}",
        "Labels left out, to keep the holdout fair": f"{labels['left_out']:,}",
        "Licence": model.licence,
    }
    _table([], ([name, escape(str(fact))] for name, fact in facts.items()), "facts")
    if record.kind != "deep":
        st.caption("To use it elsewhere, as a folder that transformers and sentence-transformers load:")
        st.code(f"paraphrase models export {model.name} FOLDER", language=None)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], kind: str = "figures") -> None:
    """Cells are HTML: the caller escapes users' text."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    table = f'<table class="report of-{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    st.html(f'<div class="report-frame">{table}</div>')
