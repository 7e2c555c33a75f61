"""Verdicts on pairs of rows. Rows mean the same only if they do in every column that is compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.repeats import Text
from paraphrase.text.repeats import repeat_key

RowPair = tuple[Text, Text]

SAME = Verdict(1.0, same=True, sure=True)
ONE_IS_EMPTY = Verdict(0.0, same=False, sure=False, reasons=("One row is empty in a column that is compared.",))


@dataclass(frozen=True)
class RowJudge:
    """It remembers its answers, so a table can be grouped again after each decision at little cost."""

    judge_cells: Callable[[Sequence[Pair], Progress], list[Verdict]]
    cells_conflict: Callable[[Pair], bool]  # by the rules alone, such as two order numbers
    _verdicts: dict[Pair, Verdict] = field(default_factory=dict, init=False, repr=False)
    _conflicts: dict[RowPair, bool] = field(default_factory=dict, init=False, repr=False)

    def judge(self, rows: Sequence[RowPair], progress: Progress = silent) -> list[Verdict]:
        cells = [_unlike_cells(*two) for two in rows]
        wanted = dict.fromkeys(pair for pairs in cells for pair in pairs if _is_filled(pair))
        if new := [pair for pair in wanted if pair not in self._verdicts]:
            self._verdicts.update(zip(new, self.judge_cells(new, progress), strict=True))
        return [_weakest([self._verdicts.get(pair, ONE_IS_EMPTY) for pair in pairs]) for pairs in cells]

    def conflict(self, rows: RowPair) -> bool:
        """Whether they surely differ, where that can be seen without a network."""
        if rows not in self._conflicts:
            self._conflicts[rows] = any(map(self.cells_conflict, filter(_is_filled, _unlike_cells(*rows))))
        return self._conflicts[rows]


def _unlike_cells(one: Text, other: Text) -> list[Pair]:
    return [Pair(a, b) for a, b in zip(one, other, strict=True) if repeat_key(a) != repeat_key(b)]


def _is_filled(pair: Pair) -> bool:
    return bool(pair.a.strip() and pair.b.strip())


def _weakest(verdicts: list[Verdict]) -> Verdict:
    """The verdict of the column that speaks most against the rows being the same."""
    order = ("different", "unsure", "same")
    return min(verdicts, key=lambda verdict: (order.index(verdict.outcome), verdict.score), default=SAME)
