"""Scoring a file row by row, holding only a few chunks of it at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from paraphrase.core.pair import Pair
from paraphrase.files import names
from paraphrase.files.reader import PairFile, Row
from paraphrase.files.writer import Columns, Value
from paraphrase.scorers import Scores

CHUNK_ROWS = 256
RESULT: Columns = {"a": str, "b": str, "score": float, "paraphrase": bool, "cause": str, "line": int}

ScoreBatches = Callable[[Iterable[Sequence[Pair]]], Iterator[Scores]]


def scored_columns(file: PairFile) -> Columns:
    return RESULT | dict.fromkeys(names.distinct(file.other_columns, taken=list(RESULT)), str)


def scored_chunks(file: PairFile, score: ScoreBatches, threshold: float) -> Iterator[list[list[Value]]]:
    """Every row in the file's order, under `scored_columns`. `score` may ask for batches ahead of its answers."""
    waiting: deque[list[Row]] = deque()
    others = file.other_columns

    def batches() -> Iterator[list[Pair]]:
        rows = iter(file)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            waiting.append(chunk)
            yield [row.pair for row in chunk if not row.cause]

    def result(row: Row, value: float | None) -> list[Value]:
        verdict = None if value is None else value >= threshold
        texts = map(names.storable, row.pair) if row.cause else row.pair
        return [*texts, value, verdict, row.cause, row.line, *(row.extra.get(name, "") for name in others)]

    for scores in score(batches()):
        values = iter(scores.tolist())
        yield [result(row, None if row.cause else next(values)) for row in waiting.popleft()]
