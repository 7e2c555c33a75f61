"""Pairs of any length, for any scorer. One that compares facts gets a long pair sentence by sentence."""

from collections.abc import Sequence

from paraphrase.core.decision import Verdict
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.alignment import is_one_piece
from paraphrase.documents.report import Diff, compare_documents
from paraphrase.documents.splitting import split
from paraphrase.scorers import Judge, TextVectors
from paraphrase.text.embeddings import Embedder

_embedder = Embedder()


def judge_pairs(
    scorer: Judge, pairs: Sequence[Pair], vectors: TextVectors | None = None, progress: Progress = silent
) -> list[Verdict]:
    verdicts = {}
    for pair in pairs:
        if diff := diff_of(scorer, min(pair, pair.swapped()), progress):
            sure = all(piece.score >= scorer.unsure[1] for piece in diff.pieces) if scorer.unsure else True
            verdicts[pair] = Verdict(diff.score, diff.same, sure or not diff.same)
    whole = [pair for pair in pairs if pair not in verdicts]
    verdicts.update(zip(whole, scorer.judge(whole, vectors), strict=True))
    return [verdicts[pair] for pair in pairs]


def diff_of(scorer: Judge, pair: Pair, progress: Progress = silent) -> Diff | None:
    """None if the scorer reads this pair whole."""
    if "sentences" not in scorer.checks or not has_pieces(pair):
        return None
    return compare_documents(*pair, scorer, _embedder.sentences, progress)  # type: ignore[arg-type]


def has_pieces(pair: Pair) -> bool:
    """Whether aligning would take it apart."""
    return not is_one_piece(*map(split, pair))
