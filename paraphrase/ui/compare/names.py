"""The names-by-names picture. Its cells are radio buttons, so choosing one needs no trip to the server."""

from collections.abc import Sequence

import streamlit as st

from paraphrase.comparison import wording
from paraphrase.comparison.result import Comparison, Entities
from paraphrase.core.messages import counted
from paraphrase.ui import wikipedia
from paraphrase.ui.compare.markup import DARK_CELL, Html, element, heading, note, panel, shade
from paraphrase.wikipedia.nwd import Counts
from paraphrase.wikipedia.source import Relatedness

MOST_NAMES_DRAWN = 12
COLUMNS_A_TABLE = 4  # further ones go into a table below, so that no cell is out of view

_EXPLANATION = (
    "Two names for one thing score 1. For different things, NWD, the normalised Wikipedia distance, is small when "
    "they appear in the same articles. Rows are A, columns B. Best matches are outlined."
)


def picture(comparison: Comparison) -> None:
    found = comparison.entities
    if "entities" in comparison.unavailable:
        body = note("The names could not be compared. The warning above says why.")
    elif found.pairs:
        body = _grid(found)
    elif names := found.a or found.b:
        body = note(f"Only {'A' if found.a else 'B'} has names ({', '.join(names)}), so they carry no weight.")
    else:
        body = note("Neither sentence has a name.")
    is_cut = found.pairs and max(len(found.a), len(found.b)) > MOST_NAMES_DRAWN
    hint = f"the first {MOST_NAMES_DRAWN} of each sentence" if is_cut else "choose a cell" if found.pairs else ""
    st.html(panel(heading("Entities", _EXPLANATION, hint), body, note(f"{wording.count_source(found.source)}.")))
    wikipedia.dialog_buttons()


def _grid(found: Entities) -> Html:
    rows, columns = found.a[:MOST_NAMES_DRAWN], found.b[:MOST_NAMES_DRAWN]
    cells = {(pair.a, pair.b): pair for pair in found.pairs if pair.a in rows and pair.b in columns}
    best = [pair for pair in wording.best_matches(found) if pair.similarity]
    # The cell with most to show: a sum that the score rests on, or else any sum.
    chosen = max(cells.values(), key=lambda pair: (pair.distance is not None, pair in best, pair.similarity))
    counts = {name: n for p in found.pairs if p.counts for name, n in ((p.a, p.counts.a), (p.b, p.counts.b))}

    def label(name: str, scope: str) -> Html:
        articles = "" if name not in counts else counted(counts[name], "article") if counts[name] else "no count"
        return element("th", element("span", name, title=name), element("small", articles), scope=scope)

    def row(a: str, names: Sequence[str]) -> Html:
        pairs = (cells[a, b] for b in names)
        return element("tr", label(a, "row"), *(_cell(pair, pair in best, pair is chosen) for pair in pairs))

    def table(names: Sequence[str]) -> Html:
        head = element("tr", element("td"), *(label(b, "col") for b in names))
        return element("table", head, *(row(a, names) for a in rows), style=f"--columns: {len(names)}")

    parts = (columns[start : start + COLUMNS_A_TABLE] for start in range(0, len(columns), COLUMNS_A_TABLE))
    return element("div", *map(table, parts), css="names")


def _cell(pair: Relatedness, is_best: bool, is_chosen: bool) -> Html:
    figure = f"{pair.similarity:.2f}".replace("0.", ".").replace("1.00", "1").replace(".00", "0")
    described = {"aria-label": f"{pair.a} and {pair.b}: {pair.similarity:.2f}"}
    radio = element("input", type="radio", name="name pair", checked="checked" if is_chosen else "", **described)
    css = f"{'best' if is_best else ''} {'dark' if pair.similarity >= DARK_CELL else ''}"
    mark = "*" if pair.few_articles else ""
    face = element("label", radio, figure + mark, css=css, style=f"background: {shade(pair.similarity)}")
    return element("td", face, _working(pair))


def _working(pair: Relatedness) -> Html:
    reason = wording.BASES[pair.basis]
    lines = [element("p", element("b", f"{pair.a} and {pair.b}"), ": ", _together(pair) or reason.label)]
    if pair.counts and pair.distance is not None:
        lines.append(_sum(pair.counts, pair.distance, pair.similarity))
    else:
        lines.append(note("Names that are never together score 0." if pair.basis == "counts" else reason.sentence))
    if pair.few_articles:
        lines.append(element("p", f"* {wording.FEW_ARTICLES}", css="caution"))
    return element("div", *lines, css="working")


def _together(pair: Relatedness) -> str:
    if pair.counts and pair.basis == "counts":
        return f"{counted(pair.counts.both, 'article')} with both"
    return ""


def _sum(counts: Counts, distance: float, similarity: float) -> Html:
    """Equations 2 and 3 with this pair's numbers."""
    fewer, more = sorted((counts.a, counts.b))
    above, below = f"log {more:,} − log {counts.both:,}", f"log {counts.articles:,} − log {fewer:,}"
    fraction = element("span", element("span", above), element("span", below), css="fraction")
    result = element("span", "e", element("sup", "−NWD"), " = ", element("b", f"{similarity:.2f}"))
    return element("p", element("span", "NWD = ", fraction, f" = {distance:.3f}"), result, css="formula")
