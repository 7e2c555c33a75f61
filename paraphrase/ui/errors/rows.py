"""The listed pairs, each with its own link to Compare and its own label."""

from html import escape
from math import ceil

import streamlit as st

from paraphrase.core.pair import LABEL_NAMES
from paraphrase.labelling import corrections
from paraphrase.store.records import CORRECTIONS, LABELS, Event, answer_for
from paraphrase.ui import highlight
from paraphrase.ui.errors.verdicts import Verdicts
from paraphrase.ui.errors.views import PAPER, View, examples
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import visitor

ROWS_A_PAGE = 10


def listing(view: View, first: Verdicts, second: Verdicts | None) -> None:
    if not view.positions:
        _nothing(view, first)
        return
    if first.pairs.source.split == "test":
        st.caption("These are test pairs: a correction is stored and exported, but never trained on.")
    rows, pages = st.container(gap=None), ceil(len(view.positions) / ROWS_A_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(highlight.legend())
        page = st.pagination(pages, key=f"page {view.identity}", persist_state="session") if pages > 1 else 1
    annotator = visitor().name
    for position in view.positions[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]:
        with rows.container(key=f"pair-row-{position}", gap="xsmall"):
            _row(position, first, second, annotator)


def _nothing(view: View, verdicts: Verdicts) -> None:
    if view.pending:
        st.info("The pairs are still being sorted into slices. This list fills when that is done.")
    elif view.name == PAPER and not examples(verdicts.pairs):
        st.info("The pairs that paper 2 discusses, in its tables 5 and 8, are in the test split.")
        if st.button("Open the test split"):
            st.session_state["next split"] = "test"
            st.rerun()
    else:
        st.info("No pair fits. Try another view, or clear the search and the slice.")


def _row(position: int, first: Verdicts, second: Verdicts | None, annotator: str) -> None:
    pair = first.pairs.texts[position]
    a, b = highlight.highlighted(pair)
    st.html(f'<div class="listed-pair"><p>{a}</p><p>{b}</p></div>')
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_facts(position, first, second))
        _relabel(position, first, annotator)
        st.page_link("pages/compare.py", label="Compare", icon=":material/compare_arrows:", query_params=pair._asdict())


def _facts(position: int, first: Verdicts, second: Verdicts | None) -> str:
    item = first.pairs.items[position]
    side = answer_for(item.label or 0)
    outcome = ("False negative" if item.label else "False positive") if first.wrong[position] else "Right"
    facts = [f"score {first.scores[position]:.3f}", f"labelled {side}"]
    if second and second.scored[position]:
        facts.append(f"B scores {second.scores[position]:.3f}")
    if (papers := examples(first.pairs).get(item.id)) is not None:
        facts.append(f"paper 2 said {answer_for(papers)}")
    badge = f'<span class="outcome {side if first.wrong[position] else ""}">{outcome}</span>'
    return f'<span title="{escape(item.id)}">{badge} <span class="muted">{" · ".join(facts)}</span></span>'


def _relabel(position: int, verdicts: Verdicts, annotator: str) -> None:
    """A project's label is overruled in the project itself. A corpus keeps its own, and the answer is a correction."""
    store, source, pair = workspace().store, verdicts.pairs.source, verdicts.pairs.texts[position]
    rules = source.is_project and source.name != CORRECTIONS
    if rules:
        rulings = [item.ruling.answer for item in store.labels.items(source.name, [pair.key()]) if item.ruling]
        current = LABELS.get(rulings[0]) if rulings else None
    else:
        current = corrections.current(store, pair, annotator)
    key = f"relabel {source} {position} {pair.key()} {current}"

    def record() -> None:
        label, model, score = st.session_state.pop(key), verdicts.scorer.name, float(verdicts.scores[position])
        if rules:
            answer = "undo" if label is None else answer_for(label)
            ruling = Event(pair.key(), annotator, answer, adjudication=True, model=model, probability=score)
            store.labels.record(source.name, [ruling])
        elif label is None:
            corrections.undo(store, pair, annotator)
        else:
            held_out = source.split == "test"
            corrections.correct(store, pair, label, annotator, model=model, probability=score, held_out=held_out)
        st.session_state["relabelled"] = (
            "Your label is withdrawn." if label is None else f"Saved: {LABEL_NAMES[label]}."
        )

    st.segmented_control(
        "Your label",
        list(LABEL_NAMES),
        default=current,
        format_func=LABEL_NAMES.__getitem__,
        label_visibility="collapsed",
        size="small",
        key=key,
        on_change=record,
    )


def acknowledge(verdicts: Verdicts) -> None:
    """Confirm a label that was just given, and read a project again, since its labels have changed."""
    if message := st.session_state.pop("relabelled", None):
        st.toast(message, icon=":material/check:")
        if verdicts.pairs.source.is_project:
            st.rerun()
