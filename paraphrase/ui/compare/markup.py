"""The few pieces of HTML that panels are made of. Every text passes through `element`, which escapes it."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from paraphrase.core.decision import is_same

DARK_CELL = 0.85  # from here on, a cell's figure is white
# See-through, so that one scale suits both themes. Unrelated words often reach 0.5 in WordNet, so it starts slowly.
SHADES = {0: 0.05, 0.5: 0.2, 0.75: 0.48, 1: 1.0}


class Html(str):
    """Markup of our own, as against text."""


def element(tag: str, *children: str, css: str = "", **attributes: str) -> Html:
    given = {"class": css, **attributes}
    opening = "".join(f' {name}="{escape(value)}"' for name, value in given.items() if value)
    inner = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    return Html(f"<{tag}{opening}>{inner}</{tag}>")


def heading(title: str, explanation: str, aside: str = "") -> Html:
    """A panel's title, explained in a tooltip."""
    return element("header", element("h3", title, title=explanation), element("span", aside, css="muted"))


def note(*children: str) -> Html:
    return element("p", *children, css="muted")


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    """It scrolls inside its panel, so that a long one never pushes another panel off the screen."""
    head = element("thead", element("tr", *(element("th", column) for column in columns)))
    body = element("tbody", *(element("tr", *(element("td", cell) for cell in row)) for row in rows))
    return element("div", element("table", head, body), css="scrolls", tabindex="0")


def meter(score: float, threshold: float) -> Html:
    """A bar that is filled to the score, with a tick at the threshold."""
    return element(
        "span",
        css=f"meter {side(is_same(score, threshold))}",
        style=f"--score: {score:.1%}; --threshold: {threshold:.1%}",
        title=f"Threshold {threshold:.2f}",
    )


def shade(similarity: float) -> str:
    return f"rgba(31, 111, 181, {np.interp(similarity, list(SHADES), list(SHADES.values())):.2f})"


def side(paraphrase: bool) -> str:
    return "same" if paraphrase else "different"


def panel(*children: str) -> Html:
    return element("section", *children, css="evidence")
