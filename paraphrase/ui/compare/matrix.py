"""The word-by-word similarity matrix."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray

from paraphrase.comparison.result import WordMatrix
from paraphrase.ui import theme
from paraphrase.ui.compare.markup import DARK_CELL, SHADES, element, heading, note, panel, shade
from paraphrase.ui.session import workspace

VIEWS = {"wordnet": "WordNet", "catvar": "With CatVar", "embeddings": "Embeddings", "augdeep": "augdeep"}
LEAST_HEIGHT = 305
ROW_HEIGHT = 13  # the least at which labels do not touch
HEADER_HEIGHT = 80
MOST_CELLS_EXPLAINED = 1_600  # beyond this, only best matches have their senses looked up
MOST_WORDS_WITH_FIGURES = 13
MOST_WORDS_LABELLED = 30
MOST_WORDS_DRAWN = 120
FEWEST_PLACES = 4  # so that one word does not make one huge cell
LONGEST_LABEL = 18

_EXPLANATION = (
    "WordNet and CatVar: Wu-Palmer similarity, from how near the words' common ancestor is. "
    "Embeddings: the cosine of word vectors. augdeep: the matrix that paper 2's network reads."
)


@st.fragment
def word_matrix(matrices: Mapping[str, WordMatrix]) -> None:
    views = [view for view in VIEWS if view in matrices]
    is_stored = matrices["catvar"].entries is None  # and then the lexicon is not to be waited for
    titles = VIEWS | {"catvar": "With nouns"} if not is_stored and workspace().analyser.nouns.fallback_reason else VIEWS
    with st.container(horizontal=True, vertical_alignment="center", key="compare-views"):
        st.html(panel(heading("Word similarity", _EXPLANATION)))
        view = st.segmented_control(
            "Similarity",
            views,
            default="catvar",
            required=True,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
        )
    words = matrices[view]
    if words.a and words.b:
        height = HEADER_HEIGHT + ROW_HEIGHT * min(len(words.a), MOST_WORDS_LABELLED)
        theme.plot(figure(words), key="compare matrix", height=max(height, LEAST_HEIGHT))
    else:
        st.html(panel(note("One sentence has no words of the kind that this view compares. Try another view.")))
    key = note("Rows are A, columns B. Best matches are outlined. Point at a cell for details.")
    if max(len(words.a), len(words.b)) > MOST_WORDS_DRAWN:
        key = note(f"Only the first {MOST_WORDS_DRAWN} words of each sentence are drawn. The scores use them all.")
    st.html(panel(element("div", key, note("This is separate evidence, not the neural model's reasoning."))))


def figure(words: WordMatrix) -> Any:
    whole, drawn = np.array(words.matrix), slice(MOST_WORDS_DRAWN)
    scores, best = whole[drawn, drawn], _best_matches(whole)[drawn, drawn]
    words = replace(words, a=words.a[drawn], b=words.b[drawn])
    cells = go.Heatmap(
        z=scores.round(3),
        zmin=0,
        zmax=1,
        colorscale=[(score, shade(score)) for score in SHADES],
        showscale=False,
        hovertext=_hovers(words, best),
        hoverinfo="text",
    )
    traces = [cells]
    if max(scores.shape) <= MOST_WORDS_LABELLED:
        cells.update(xgap=2, ygap=2)
    if max(scores.shape) <= MOST_WORDS_WITH_FIGURES:
        traces += [_figures(scores, scores < DARK_CELL, None), _figures(scores, scores >= DARK_CELL, "white")]
    slant = 35 if len(words.b) <= MOST_WORDS_WITH_FIGURES else 60
    layout = {
        "xaxis": _axis(words.b) | {"side": "top", "range": [-0.55, _extent(words.b)], "tickangle": slant},
        "yaxis": _axis(words.a) | {"range": [_extent(words.a), -0.55]},
        "showlegend": False,
        "template": "none",
    }
    return go.Figure([*traces, _outlines(best)], layout)


def _best_matches(scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    best = np.zeros(scores.shape, dtype=bool)
    best[np.arange(scores.shape[0]), scores.argmax(axis=1)] = True
    best[scores.argmax(axis=0), np.arange(scores.shape[1])] = True
    return best & (scores > 0)


def _extent(words: tuple[str, ...]) -> float:
    return max(len(words), FEWEST_PLACES) - 0.45


def _axis(words: tuple[str, ...]) -> dict[str, Any]:
    """By position, since a category axis would merge repeated words."""
    places = range(0, len(words), -(-len(words) // MOST_WORDS_LABELLED))
    labels = [word if len(word) <= LONGEST_LABEL else f"{word[: LONGEST_LABEL - 1]}…" for word in words]
    return {
        "tickvals": list(places),
        "ticktext": [escape(labels[place], quote=False) for place in places],
        "tickfont": {"size": 12 if len(words) <= MOST_WORDS_WITH_FIGURES else 10},
        "ticks": "",
        "ticklabeloverflow": "allow",
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }


def _figures(scores: NDArray[np.float64], chosen: NDArray[np.bool_], colour: str | None) -> Any:
    rows, columns = np.nonzero(chosen & (scores > 0))
    text = [f"{score:.2f}".replace("0.", ".").replace("1.00", "1") for score in scores[rows, columns]]
    return go.Scatter(
        x=columns, y=rows, text=text, mode="text", textfont={"size": 11, "color": colour}, hoverinfo="skip"
    )


def _outlines(best: NDArray[np.bool_]) -> Any:
    rows, columns = np.nonzero(best)
    corners = 0.47 * np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]])
    x, y = (columns[:, None] + corners[0]).ravel(), (rows[:, None] + corners[1]).ravel()
    return go.Scatter(x=x, y=y, mode="lines", line={"color": "#e6a100", "width": 2}, hoverinfo="skip")


def _hovers(words: WordMatrix, best: NDArray[np.bool_]) -> list[list[str]]:
    explained = best | (best.size <= MOST_CELLS_EXPLAINED)
    return [[_hover(words, i, j, explained[i, j]) for j in range(len(words.b))] for i in range(len(words.a))]


def _hover(words: WordMatrix, i: int, j: int, explained: bool) -> str:
    lines = [f"{words.a[i]} and {words.b[j]}: {words.matrix[i][j]:.2f}"]
    if words.entries and explained:
        a, b = words.entries[0][i], words.entries[1][j]
        if a == b or words.a[i].lower() == words.b[j].lower():
            lines.append("The same word" if words.matrix[i][j] == 1 else "Taken for a noun and a verb")
        elif kinship := workspace().analyser.wu_palmer.kinship(a, b):
            lines += [f"Senses: {kinship.a} and {kinship.b}", f"Common ancestor: {kinship.ancestor}"]
        else:
            lines.append("WordNet does not link them")
    return "<br>".join(escape(line, quote=False) for line in lines)
