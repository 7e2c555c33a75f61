"""What either kind of result has: a choice of view, pages of cards, the counts, the threshold and the downloads."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from paraphrase.api.duplicates.listing import Listing
from paraphrase.api.duplicates.models import RunModels
from paraphrase.core.decision import Verdict
from paraphrase.files.output import Output
from paraphrase.files.writer import SUFFIXES
from paraphrase.ui.duplicates.runs import TableRun
from paraphrase.ui.session import errors_shown, literal

Item = TypeVar("Item")

PAGE_CARDS = 15


def view(run: TableRun[Any], counts: Mapping[str, int]) -> tuple[str, str]:
    """The chosen view, at first the first that has anything in it; and what is searched for, if anything."""
    key = f"view {run.id}"
    st.session_state.setdefault(key, next((name for name, count in counts.items() if count), next(iter(counts))))
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.segmented_control("View", list(counts), required=True, key=key, label_visibility="collapsed")
        words = "Find by text or line"
        wanted = st.text_input(words, key=f"find {run.id}", placeholder=words, label_visibility="collapsed")
    return str(chosen), wanted.strip()


def found(listing: Listing, wanted: str) -> list[int]:
    """The row at that line, and then those with all of its words in their cells."""
    at_line = [line for line in listing.texts if str(line) == wanted]
    words = wanted.casefold().split()
    rows = ((line, " ".join(listing.cells[line]).casefold()) for line in listing.texts)
    return list(dict.fromkeys([*at_line, *(line for line, row in rows if all(word in row for word in words))]))


def paged(key: str, items: Sequence[Item], draw: Callable[[Sequence[Item]], None]) -> None:
    most = st.session_state.setdefault(f"shown {key}", PAGE_CARDS)
    draw(items[:most])
    if len(items) > most:
        st.button("Show more", on_click=lambda: st.session_state.update({f"shown {key}": most + PAGE_CARDS}))


def heading(title: str, verdict: Verdict) -> str:
    """With the verdict's reasons, unless one only repeats the score, which every card shows."""
    return " ".join([title, *(reason for reason in verdict.reasons if not reason.startswith("The score,"))])


def counts(by_title: Mapping[str, int]) -> None:
    cells = "".join(
        f'<div><b>{count:,}</b><span class="muted">{title}</span></div>' for title, count in by_title.items()
    )
    st.html(f'<div class="table-counts">{cells}</div>')


def threshold(run: TableRun[Any], models: RunModels, title: str) -> None:
    """It belongs to the run, so every tab shows the same."""
    key, usual = f"threshold {run.id}", round(models.sure_from, 2)

    def change() -> None:
        chosen = st.session_state[key]
        run.set_threshold(None if chosen == usual else chosen, usual)

    st.session_state[key] = round(models.removes_from, 2)
    help = f"The model is sure from {usual:g}. Below that it acts on more rows, and some of them wrongly."
    st.slider(title, 0.0, 1.0, step=0.01, help=help, key=key, on_change=change)


def download(title: str, listing: Listing, ending: str, output: Callable[[], Output], *, primary: bool = False) -> None:
    """In the format that the `listing` came in. It is made when it is asked for, from the decisions that stand then."""
    is_lines_with_columns = listing.table.format == "txt" and output().added
    format = SUFFIXES["csv" if is_lines_with_columns else listing.table.format]
    pressed = st.download_button(
        title,
        lambda: output().to_bytes(format)[0],
        f"{Path(listing.name).stem}-{ending}.{format.name}",
        format.media_type,
        icon=":material/download:",
        type="primary" if primary else "secondary",
        width="stretch",
    )
    if pressed:
        with errors_shown():
            for note in output().to_bytes(format)[1]:
                st.warning(literal(note), icon=":material/warning:")


def remarks(run: TableRun[Any], models: RunModels, sentences: Sequence[str]) -> None:
    for sentence in [*sentences, f"Your decisions are labels in the project “{run.project.name}”."]:
        st.caption(literal(sentence))
    with st.expander("Scorer"):
        st.caption(literal(f"Judged by {models.scorer.name}. Signature: {models.scorer.signature}"))
