"""Whether the two sides of each aligned group say the same: by rule where one applies, and else by the scorer."""

from collections.abc import Mapping, Sequence

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress
from paraphrase.documents import tables
from paraphrase.documents.alignment import Group
from paraphrase.documents.literals import Mismatch
from paraphrase.documents.sentences import joined, wording
from paraphrase.scorers import Judge

PAIRS_A_STEP = 32  # between two reports of progress

SAME = Verdict(1.0, same=True, sure=True)
DIFFERENT = Verdict(0.0, same=False, sure=True)


def judge(mismatches: Mapping[Group, Sequence[Mismatch]], scorer: Judge, progress: Progress) -> dict[Group, Verdict]:
    """Each group's verdict on its words, wherever they stand."""
    by_rule = {group: _by_rule(group, found) for group, found in mismatches.items()}
    pairs = {group: as_read(group) for group, verdict in by_rule.items() if verdict is None}
    by_scorer = _ask(scorer, list(pairs.values()), progress)
    return {group: verdict or by_scorer[pairs[group]] for group, verdict in by_rule.items()}


def as_read(group: Group) -> Pair:
    """A cell means little without the names of its row and column."""
    a, b = joined(group.a).text, joined(group.b).text
    return Pair(f"{group.cell}: {a or '(empty)'}", f"{group.cell}: {b or '(empty)'}") if group.cell else Pair(a, b)


def is_identical(group: Group) -> bool:
    return group.has_both and wording(group.a) == wording(group.b)


def _by_rule(group: Group, mismatches: Sequence[Mismatch]) -> Verdict | None:
    if not group.has_both or any(mismatch.sure for mismatch in mismatches):
        return DIFFERENT
    if is_identical(group) or group.a[0].kind == group.b[0].kind == "code":
        return SAME
    if group.cell and tables.answer(group.a) == tables.answer(group.b) is not None:
        return SAME
    if as_read(group).fault():
        return Verdict(0.0, same=False, sure=False, reasons=("This is too long for the model, or mostly symbols.",))
    return None


def _ask(scorer: Judge, pairs: Sequence[Pair], progress: Progress) -> dict[Pair, Verdict]:
    distinct = sorted(set(pairs), key=lambda pair: (len(pair.a) + len(pair.b), pair))  # so that a batch pads little
    verdicts: dict[Pair, Verdict] = {}
    for start in range(0, len(distinct), PAIRS_A_STEP):
        progress("Comparing sentences", start, len(distinct))
        step = distinct[start : start + PAIRS_A_STEP]
        verdicts.update(zip(step, scorer.judge(step), strict=True))
    return verdicts
