"""A table matched against another: each row's candidates to review, beside the counts and the downloads."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from paraphrase.api.duplicates import review
from paraphrase.api.duplicates.match import Matched
from paraphrase.core.messages import counted
from paraphrase.duplicates.matching import CHOSEN, REJECTED
from paraphrase.ui.duplicates import panel
from paraphrase.ui.duplicates.board import Action, Board, Card, Row
from paraphrase.ui.duplicates.runs import MatchRun

KEYS = {"a": "Choose this match", "x": "Reject it", "n": "None of these"}
HEADINGS = {"exact": "Word for word.", "paraphrase": "A sure match.", "unsure": "Unsure.", "no match": "No match."}


def show(run: MatchRun, first: Matched) -> None:
    board = Board.after_keys(run)
    matched = run.current(first)
    listed, beside = st.columns([2, 1], gap="large")
    with beside:
        count = matched.counts()
        panel.counts({name: count[name] for name in ("rows", "matched", "unsure")})
        now = partial(run.current, first)
        panel.download("Matches", run.listing, "matches", lambda: now().output(with_refused=False), primary=True)
        panel.download("Rows with no sure match", run.listing, "unmatched", lambda: now().unmatched())
        panel.threshold(run, matched.models, "Match from a score of")
        panel.remarks(run, matched.models, [matched.summary(), *matched.remarks()])
    with listed:
        _cards(run, board, first, matched)


def _cards(run: MatchRun, board: Board, first: Matched, matched: Matched) -> None:
    """A row belongs to a view by its best match."""
    sure = matched.lines("exact", "paraphrase")
    views = {
        "Unsure": matched.lines("unsure"),
        "Matched": [line for line in sure if matched.matches[line][0].verdict != CHOSEN],
        "No match": matched.lines("no match"),
        "Chosen": [line for line in sure if matched.matches[line][0].verdict == CHOSEN],
    }
    view, wanted = panel.view(run, {name: len(lines) for name, lines in views.items()})
    lines = panel.found(matched.listing, wanted) if wanted else views[view]
    queries = {line: query for query, copies in enumerate(matched.candidates.queries.lines) for line in copies}

    def draw(some: Sequence[int]) -> None:
        cards = [_card(first, matched, line, queries[line], "" if wanted else view) for line in some]
        board.draw(cards, matched.decisions, KEYS, f"{counted(len(lines), 'row')}." if lines else "Nothing here.")

    panel.paged(f"{run.id} {view}", lines, draw)


def _card(first: Matched, matched: Matched, line: int, query: int, view: str) -> Card:
    """The judged candidates, best first, and then the others that the embedder found."""
    verdicts = {hit.target: hit.verdict for hit in matched.hits[query]}
    targets = sorted(verdicts | matched.candidates.closest[query], key=lambda one: verdicts.get(one) == REJECTED)
    theirs = {target: matched.candidates.targets.lines[target][0] for target in targets}
    best = matched.matches[line][0]
    shown = None if best.title == "no match" else best.line
    none = Action(partial(review.reject_matches, first, line, list(theirs.values())), view not in ("", "No match"))
    rows = []
    for target, other in theirs.items():
        verdict = verdicts.get(target)
        actions = {"a": Action(partial(review.choose_match, first, line, other, shown), view not in ("", "Chosen"))}
        if verdict != REJECTED:
            actions["x"] = Action(partial(review.reject_matches, first, line, [other]), ends_card=False)
        standing = "Rejected" if verdict == REJECTED else "Other"
        if other == shown:
            standing = "Match" if best.verdict.sure else "Closest"
        score = None if verdict in (None, CHOSEN, REJECTED) else verdicts[target].score
        rows.append(Row(matched.against, other, standing, actions | {"n": none}, score, is_kept=other == shown))
    heading = panel.heading(HEADINGS[best.title], best.verdict)
    return Card(heading, rows, rows[0].line, subject=Row(matched.listing, line, "Row"))
