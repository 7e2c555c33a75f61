"""One model's report: the figures, the pairs fixed and broken, the slices and the general benchmarks."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from paraphrase.core.pair import LABEL_NAMES, Pair
from paraphrase.evaluation.metrics import MEANINGS, TITLES
from paraphrase.scorers.models import Version
from paraphrase.training.report import conclusion
from paraphrase.ui.highlight import highlighted
from paraphrase.ui.session import literal, workspace

PAIRS_SHOWN = 100
FIGURES = ("accuracy", "precision", "recall", "f1")

Report = dict[str, Any]


def panel(version: Version) -> None:
    versions = workspace().versions
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(literal(version.name), anchor=False)
        if version.name == versions.promotions()[-1]:
            st.badge("Active", icon=":material/check:")
        elif version.record.kind == "transformer":
            help = "Let this model give the verdict on every page. One click rolls it back."
            st.button("Promote", type="primary", help=help, on_click=versions.promote, args=(version.name,))
    report = version.report()
    if report is None:
        st.markdown(
            "This model was not trained here, so it has no report. Train one on your labels, and this is where you "
            "will see what it fixed and what it broke before you decide to use it."
        )
        st.page_link("pages/benchmarks.py", label="See the shipped model's figures", icon=":material/bar_chart:")
        return

    test = report["test"]
    say = st.info if not test["significant"] else st.success if test["difference"] > 0 else st.warning
    say(literal(conclusion(report)))
    _figures(report)
    titles = [f"Fixed ({report['fixed']})", f"Broken ({report['broken']})", "Slices", "General benchmarks", "Details"]
    fixed, broken, slices, general, details = st.tabs(titles)
    with fixed:
        _pairs(report["fixed_pairs"], "No held-out pair went from wrong to right.")
    with broken:
        _pairs(report["broken_pairs"], "No held-out pair went from right to wrong.")
    with slices:
        rows = ([escape(s["name"]), s["pairs"], s["errors_before"], s["errors_after"]] for s in report["slices"])
        _table(["Kind of pair", "Pairs", "Errors before", "Errors after"], rows)
    with general:
        _general(report)
    with details:
        _details(version, report)
    for corpus in report["general"]:
        if corpus["test"]["significant"] and corpus["test"]["difference"] < 0:
            st.warning(f"It lost {-100 * corpus['test']['difference']:.1f} points of accuracy on {corpus['corpus']}.")


def _figures(report: Report) -> None:
    def cell(side: Report, metric: str) -> str:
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


def _pairs(changed: list[Report], empty: str) -> None:
    if not changed:
        st.caption(empty)
        return
    rows = []
    for row in changed[:PAIRS_SHOWN]:
        pair = Pair(row["a"], row["b"])
        link = f'<a href="./?{escape(urlencode(pair._asdict()))}" target="_blank">Compare</a>'
        change = f"{row['before']:.2f} → <b>{row['after']:.2f}</b>"
        rows.append(["<br>".join(highlighted(pair)), LABEL_NAMES[row["label"]], change, link])
    _table(["Pair", "Label", '<abbr title="Of “same meaning”, before and after">Probability</abbr>', ""], rows)
    if len(changed) > PAIRS_SHOWN:
        st.caption(f"These are the first {PAIRS_SHOWN} of {len(changed):,}. The Errors page browses them all.")


def _general(report: Report) -> None:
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
    for note in report["notes"]:
        st.caption(literal(note))


def _details(version: Version, report: Report) -> None:
    record, labels = version.record, report["labels"]
    facts = {
        "Trained on": record.project or f"the {record.recipe} recipe",
        "Started from": record.parent or record.base or "nothing",
        "Created": record.created.replace("T", " ").replace("+00:00", " UTC"),
        "Seed": record.seed,
        "Labels learnt": f"{labels['train']:,}, of which {labels['corrections']:,} corrections",
        "Labels that set its calibration": f"{labels['calibrate']:,}",
        "Labels held out": f"{labels['holdout']:,}",
        "Labels left out, to keep the holdout fair": f"{labels['left_out']:,}",
        "Licence": "Non-commercial, from MSRPC" if record.non_commercial else "Free of MSRPC's terms",
    }
    _table([], ([name, escape(str(fact))] for name, fact in facts.items()))
    if record.kind == "transformer":
        st.caption("To use it elsewhere, as a folder that transformers and sentence-transformers load:")
        st.code(f"paraphrase models export {version.name} FOLDER", language=None)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are HTML: the caller escapes users' text."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    st.html(f'<table class="report"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>')
