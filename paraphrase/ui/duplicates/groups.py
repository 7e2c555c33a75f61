"""A de-duplicated table: its rows to review, beside the counts and the downloads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from paraphrase.api.duplicates import review
from paraphrase.api.duplicates.dedupe import Deduped
from paraphrase.core.decision import Verdict
from paraphrase.core.messages import counted
from paraphrase.ui.duplicates import panel
from paraphrase.ui.duplicates.board import JOIN, Action, Board, Card, Row
from paraphrase.ui.duplicates.runs import DedupeRun
from paraphrase.ui.session import errors_shown

POSSIBLE, REMOVED, ACCEPTED, APART = "Possible duplicates", "Removed", "Accepted", "Kept apart"
NOTES = {
    POSSIBLE: "Both rows are kept until you say that they are the same.",
    REMOVED: "These rows were removed as sure duplicates. The least sure come first.",
    ACCEPTED: "These keepers stay, whatever rows are added.",
    APART: "You said that these rows differ, or that a repeat stays.",
}
GROUP_KEYS = {"a": "Accept", "x": "Take row out", "k": "Accept, keep this row", JOIN: "Join"}
PAIR_KEYS = {"a": "Same", "x": "Different", "k": "Same, keep this row", JOIN: "Join"}
SHOWN_ROWS = 30  # of one group at a time, since accepting it labels all that were shown

Keepers = tuple[int, ...]  # the lines of the one or two kept rows that a card is about


def show(run: DedupeRun, first: Deduped) -> None:
    board = Board.after_keys(run, lambda lines, decisions: review.accept(first, lines[0], lines, decisions))
    deduped = run.current(first)
    listed, beside = st.columns([2, 1], gap="large")
    with beside:
        count = deduped.counts()
        panel.counts({name: count[name] for name in ("rows", "kept", "removed")} | {"to review": len(deduped.possible)})
        now = partial(run.current, first)
        panel.download("Clean table", run.listing, "clean", lambda: now().output(kept_only=True), primary=True)
        panel.download("Every row, with its group", run.listing, "groups", lambda: now().output())
        panel.threshold(run, deduped.models, "Remove from a score of")
        new = [f"{counted(len(run.new_lines), 'row')} new since the last review."] if run.new_lines else []
        panel.remarks(run, deduped.models, [*new, *deduped.remarks()])
    with listed:
        _Cards(run, first, deduped).draw(board)


@dataclass(frozen=True)
class _Cards:
    run: DedupeRun
    first: Deduped  # what the actions refer to, so that old cards hold no later grouping in memory
    deduped: Deduped

    def draw(self, board: Board) -> None:
        views = self._views()
        view, wanted = panel.view(self.run, {name: len(items) for name, items in views.items()})
        items, are_pairs = views[view], view in (POSSIBLE, APART)
        note = f"{counted(len(items), 'pair' if are_pairs else 'group')}. {NOTES[view]}" if items else "Nothing here."
        lines = panel.found(self.run.listing, wanted) if wanted else []
        if wanted:
            view, note = "", f"{counted(len(lines), 'row')} found. Click one, and press J to join it with another."
            items = list(dict.fromkeys((self.deduped.removed.get(line, line),) for line in lines))

        def draw(some: Sequence[Keepers]) -> None:
            verdicts = self._judged(some) if view == POSSIBLE else {}
            cards = [self._card(keepers, view, verdicts.get(keepers), set(lines)) for keepers in some]
            board.draw(cards, self.deduped.decisions, PAIR_KEYS if view in (POSSIBLE, APART) else GROUP_KEYS, note)

        panel.paged(f"{self.run.id} {view}", items, draw)

    def _views(self) -> dict[str, list[Keepers]]:
        """New rows come first. Groups keep the order that they had at first, so that no decision makes one jump."""
        deduped, first, new = self.deduped, self.first, self.run.new_lines

        def need(keeper: int) -> tuple[bool, float]:
            lines = first.groups.get(first.removed.get(keeper, keeper), [])
            return new.isdisjoint([keeper, *lines]), min((first.fates[line].score or 0 for line in lines), default=1)

        groups = sorted(deduped.groups, key=need)
        possible = sorted(deduped.possible.items(), key=new.isdisjoint)
        return {
            POSSIBLE: [self._best_first(*two) for two in possible],
            REMOVED: [(keeper,) for keeper in groups if not review.is_accepted(deduped, keeper)],
            ACCEPTED: [(keeper,) for keeper in groups if review.is_accepted(deduped, keeper)],
            APART: [self._best_first(*two) for two in review.kept_apart(deduped)],
        }

    def _best_first(self, *lines: int) -> Keepers:
        """The first stays if the two are the same: one that was chosen before, or else by the keep rule."""
        deduped = self.deduped

        def rank(line: int) -> tuple[bool, int]:
            is_chosen = line in deduped.chosen and not deduped.chosen[line].alone
            return not is_chosen, deduped.candidates.ranks[deduped.numbers[line]]

        return tuple(sorted(lines, key=rank))

    def _judged(self, pairs: Sequence[Keepers]) -> dict[Keepers, Verdict]:
        """In a long list only would-be removals have been judged, so the rest are judged as they are opened."""
        texts = self.run.listing.texts
        with errors_shown(), st.spinner("Judging these rows"):
            verdicts = self.deduped.models.rows.judge([(texts[one], texts[other]) for one, other in pairs])
            return dict(zip(pairs, verdicts, strict=True))
        return {}

    def _card(self, keepers: Keepers, view: str, verdict: Verdict | None, wanted: set[int]) -> Card:
        groups = [self._shown(keeper, wanted) for keeper in keepers]
        lines = [line for group in groups for line in group]
        rows = [self._row(line, group, keepers, lines, view) for group in groups for line in group]
        size = sum(1 + len(self.deduped.groups.get(keeper, ())) for keeper in keepers)
        heading = counted(size, "row") + (f", of which {len(lines)} are shown" if size > len(lines) else "")
        if verdict:
            heading = panel.heading(f"Score {verdict.score:.2f}.", verdict)
        cursor = keepers[1] if keepers[1:] else lines[min(1, len(lines) - 1)]
        return Card(heading, rows, next((line for line in lines if line in wanted), cursor))

    def _shown(self, keeper: int, wanted: set[int]) -> list[int]:
        """The keeper, then what was searched for, then the least sure rows."""
        members = self.deduped.groups.get(keeper, [])
        members = sorted(members, key=lambda line: (line not in wanted, self.deduped.fates[line].score))
        return [keeper, *members][:SHOWN_ROWS]

    def _row(self, line: int, group: list[int], keepers: Keepers, lines: list[int], view: str) -> Row:
        first, fate, actions = self.first, self.deduped.fates[line], {}
        if lines[1:]:
            ends = view not in (ACCEPTED, "")
            actions["k"] = Action(partial(review.accept, first, line, lines), ends)
            if view != ACCEPTED:
                actions["a"] = Action(partial(review.accept, first, lines[0], lines), ends)
            if line not in keepers or len(keepers) == 1:
                actions["x"] = Action(partial(review.take_out, first, line, group), ends and len(lines) == 2)
            elif view == POSSIBLE:
                actions["x"] = Action(partial(review.tell_apart, first, keepers[0], keepers[1]))
        is_repeat = first.numbers[line] == first.numbers[group[0]]
        standing = "Kept" if fate.keep else "Repeat" if is_repeat else "Removed"
        score = None if fate.score == 1 else fate.score
        return Row(first.listing, line, standing, actions, score, fate.keep, line in self.run.new_lines, group)
