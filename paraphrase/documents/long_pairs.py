"""Pairs of any length, for any scorer. One that compares facts gets a long pair sentence by sentence."""

from collections.abc import Sequence

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.alignment import is_one_piece
from paraphrase.documents.compare import compare_documents
from paraphrase.documents.report import Diff
from paraphrase.documents.sentences import split
from paraphrase.scorers import Judge, TextVectors


def judge_pairs(
    scorer: Judge, pairs: Sequence[Pair], vectors: TextVectors | None = None, progress: Progress = silent
) -> list[Verdict]:
    verdicts = {pair: diff.verdict for pair in pairs if (diff := diff_of(scorer, pair, progress))}
    whole = [pair for pair in pairs if pair not in verdicts]
    verdicts.update(zip(whole, scorer.judge(whole, vectors), strict=True))
    return [verdicts[pair] for pair in pairs]


def diff_of(scorer: Judge, pair: Pair, progress: Progress = silent) -> Diff | None:
    """None if the scorer reads this pair whole."""
    if "sentences" not in scorer.checks or not has_pieces(pair):
        return None
    return compare_documents(*pair, scorer, progress=progress)


def has_pieces(pair: Pair) -> bool:
    """Whether aligning would take it apart."""
    a, b = map(split, pair)
    return bool(a and b) and not is_one_piece(a, b)
