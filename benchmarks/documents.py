"""Measure `diff` for docs/diff.md: its outcomes on the test parts or, with --speed, its time on a long document."""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.rewritten_documents import Extent, RewrittenDocument, development_documents, rewritten_documents
from paraphrase.api.diff import diff
from paraphrase.api.workspace import current_workspace
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.readers import condaqa_passages
from paraphrase.documents.report import OUTCOMES, Piece
from recipes.policy_edits import policy_edits

TIMED_CHARACTERS = 200_000
TIMED_EDITS = 20
RUNS = 3


class Row(NamedTuple):
    name: str
    is_same: bool  # the right answer
    cases: list[Sequence[Piece]]  # a case has the worst outcome of its pieces


def edits(name: str, labelled: Sequence[LabelledPair], scorer: str | None) -> Iterator[Row]:
    for kind, label in (("changes", 0), ("harmless edits", 1)):
        cases: list[Sequence[Piece]] = [diff(*row.pair, scorer).pieces for row in labelled if row.label == label]
        yield Row(f"{name}: {kind}", bool(label), cases)


def ours(documents: Sequence[RewrittenDocument], scorer: str | None) -> Iterator[Row]:
    yield Row("Our rewrites: the changed piece", False, [_changed_pieces(each, scorer) for each in documents])
    faithful = [diff(*texts, scorer) for texts in dict.fromkeys((each.original, each.faithful) for each in documents)]
    yield Row("Our faithful rewrites: pieces", True, [[piece] for each in faithful for piece in each.worst_first])
    yield Row("Our faithful rewrites: whole", True, [each.pieces for each in faithful])


def speed(scorer: str | None) -> str:
    """The long document is people's prose: CondaQA's training passages, some with their real edit of one sentence."""
    edited = dict(row.pair for row in _condaqa("train"))
    passages: list[str] = []
    for passage in edited:
        if sum(map(len, passages)) < TIMED_CHARACTERS:
            passages.append(passage)
    diff("It rains. We stay in. So do you.", "Rain is falling. We remain indoors. You do too.", scorer)  # loads models
    drawn, seconds = random.Random(0).sample(passages, RUNS * TIMED_EDITS), []
    for run in range(RUNS):  # each with its own title and edits, so that no answer is remembered
        chosen = drawn[run::RUNS]
        a = "\n\n".join([f"# Run {run}", *passages])
        b = "\n\n".join([f"# Run {run}", *(edited[each] if each in chosen else each for each in passages)])
        began = time.perf_counter()
        result = diff(a, b, scorer)
        result.to_json()
        seconds.append(time.perf_counter() - began)
    return f"{len(a):,} characters, {TIMED_EDITS} edits, models loaded: {median(seconds):.1f} s ({result.summary})"


def _condaqa(split: str) -> list[LabelledPair]:
    return condaqa_passages(current_workspace().resources.fetch("condaqa"), split)


def _changed_pieces(document: RewrittenDocument, scorer: str | None) -> list[Piece]:
    def overlap(span: Extent | None, start: int, end: int) -> bool:
        return span is not None and span[0] < end and start < span[1]

    return [
        piece
        for piece in diff(document.original, document.changed, scorer).pieces
        if any(overlap(document.original_span, each.start, each.end) for each in piece.a)
        or any(overlap(document.changed_span, each.start, each.end) for each in piece.b)
    ]


def _shares(row: Row) -> str:
    outcomes = [min((piece.outcome for piece in case), key=OUTCOMES.index) for case in row.cases]
    shares = (f"{outcomes.count(outcome) / len(outcomes):.1%}" for outcome in reversed(OUTCOMES))
    return f"| {row.name} | {len(outcomes)} | {' | '.join(shares)} |"


def _mistakes(row: Row) -> Iterator[str]:
    if row.is_same:
        pieces = [piece for case in row.cases for piece in case if not piece.same]
    else:
        pieces = [piece for case in row.cases if all(each.same for each in case) for piece in case if piece.pair]
    for piece in pieces:
        yield f"{piece.status}, {piece.score:.2f}. {' '.join(piece.reasons)}\n  - {piece.texts.a}\n  + {piece.texts.b}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scorer", help="by default strict, or multilingual for other languages")
    parser.add_argument("--development", action="store_true", help="use the parts that are for tuning")
    parser.add_argument("--errors", action="store_true", help="also print each mistake")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    if options.speed:
        print(speed(options.scorer))
        return
    split = "dev" if options.development else "test"
    rows = [
        *edits("Policy edits", policy_edits(split), options.scorer),
        *edits("CondaQA", _condaqa(split), options.scorer),
        *ours(list(development_documents() if options.development else rewritten_documents()), options.scorer),
    ]
    print("| Test | Count | Same | Unsure | Different |", *map(_shares, rows), sep="\n")
    if options.errors:
        print(*dict.fromkeys(mistake for row in rows for mistake in _mistakes(row)), sep="\n")


if __name__ == "__main__":
    main()
