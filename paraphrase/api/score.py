"""A score for each pair: as an array, or as a table that is written while it is scored."""

from __future__ import annotations

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal, cast

import numpy as np

from paraphrase.api.frames import warn
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.core.decision import Verdict
from paraphrase.core.messages import counted
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.errors import InputError, Remedy
from paraphrase.files import names
from paraphrase.files.columns import Choice
from paraphrase.files.labels import NO_LABEL
from paraphrase.files.reader import PairFile, PairRow, read_pairs
from paraphrase.files.replacing import check_not_live, is_same_file, replacing
from paraphrase.files.table import TableSource, Upload
from paraphrase.files.writer import CellValue, Columns, Format
from paraphrase.scorers import Judge, Scores
from paraphrase.scorers.cluster import Cluster, ClusterJudge
from paraphrase.scorers.function import ScoreFunction

BadRows = Literal["raise", "nan"]

CHUNK_ROWS = 256
NAMED_CAPS = 3
RESULT: Columns = {"a": str, "b": str, "score": float, "paraphrase": bool, "cause": str, "line": int}


class Caps:
    """The scores that a conflict of values held down: how many, and the first few."""

    def __init__(self) -> None:
        self.count, self._named = 0, list[str]()

    def add(self, place: str, verdict: Verdict) -> None:
        self.count += verdict.capped
        if verdict.capped and self.count <= NAMED_CAPS:
            self._named.append(f"{place}, where {verdict.reasons[0].removesuffix('.')}")

    def __str__(self) -> str:
        rest = f"; and {self.count - NAMED_CAPS:,} more" if self.count > NAMED_CAPS else ""
        return f"A conflict of values capped {counted(self.count, 'score')}: {'; '.join(self._named)}{rest}."


def score(
    pairs: TableSource,
    scorer: str | ScoreFunction = "neural",
    *,
    bad_rows: BadRows = "raise",
    a: str | None = None,
    b: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Scores:
    """A NumPy array with one score in [0, 1] for each pair of texts, in order.

    Args:
        pairs: Pairs of strings, a pandas or Polars frame, a Hugging Face data set, or a file's path.
        scorer: neural, strict, intent, tfidf, a trained model's name, or hf:NAME. In Python, also any function from
            a list of pairs to their scores.
        bad_rows: With `nan`, a row that cannot be scored gets no score, and the others are scored.
        a: The first sentence's column, by name or number, where it is not found by itself.
        b: The second sentence's column.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    if bad_rows not in ("raise", "nan"):
        raise InputError(f'bad_rows is "raise" or "nan", not {bad_rows!r}.')
    if not (is_table(pairs) or a or b):
        return score_pairs(cast("list[object]", pairs), scorer, bad_rows)
    if isinstance(pairs, Sized) and not isinstance(pairs, str) and len(pairs) == 0:
        return score_pairs([], scorer, bad_rows)
    return score_table(read_unlabelled(pairs, a, b, sheet, header), scorer, bad_rows)


def read_unlabelled(
    source: TableSource, a: str | None, b: str | None, sheet: str | None, header: bool | None
) -> PairFile:
    """A column of labels is one more column to copy."""
    file = read_pairs(source, Choice(a, b, NO_LABEL, sheet=sheet, header=header))
    warn(file.notes)
    return file


def score_pairs(pairs: Iterable[object], scorer: str | ScoreFunction, bad_rows: BadRows) -> Scores:
    """One score for each of `pairs`, in order. What is not two usable texts stops the batch, or else gets NaN."""
    usable = usable_pairs(given := list(pairs), bad_rows)
    scores = np.full(len(given), np.nan)
    found, caps = current_workspace().scorers.get(scorer), Caps()
    for index, verdict in zip(usable, judge_pairs(found, list(usable.values())), strict=True):
        scores[index] = verdict.score
        caps.add(f"pairs[{index}]", verdict)
    if caps.count:
        logging.getLogger("paraphrase").warning("%s", caps)
    return scores


def usable_pairs(pairs: Sequence[object], bad_rows: BadRows) -> dict[int, Pair]:
    """The checked pairs, by their places."""
    usable = {}
    for index, texts in enumerate(pairs):
        try:
            usable[index] = Pair.of(texts)
        except InputError as error:
            if bad_rows == "raise":
                raise error.at(f"pairs[{index}]") from None
    return usable


def score_table(file: PairFile, scorer: str | ScoreFunction, bad_rows: BadRows) -> Scores:
    """One score for each row. A frame's blank rows keep their places, so that the scores can be its column."""
    rows = {row.line: row for row in file}
    height = file.table.sheet.height
    pairs: list[Pair | None] = []
    for line in range(1, height + 1) if height else rows:
        cause = rows[line].cause if line in rows else "the row is empty"
        if cause and bad_rows == "raise":
            place = f"pairs[{line - 1}]" if height else f"{file.name}, line {line}"
            raise InputError(f"{place}: {cause.capitalize()}.", Remedy("mend it, or get NaN", ("bad_rows",), "nan"))
        pairs.append(None if cause else rows[line].pair)
    return score_pairs(pairs, scorer, "nan")


def is_table(source: object) -> bool:
    """Whether this is a file, a frame or a data set, rather than the pairs themselves."""
    has_columns = hasattr(type(source), "columns") or hasattr(type(source), "column_names")
    return has_columns or isinstance(source, str | os.PathLike | Upload)


class FileScoring:
    """Scores a file row by row as it writes, holding only a few chunks at a time."""

    def __init__(self, workspace: Workspace, file: PairFile, scorer: str, cluster: str | None = None) -> None:
        self._workspace, self._file, self._name, self._cluster = workspace, file, scorer, cluster
        self.scorer = workspace.scorers.get(scorer)
        self.unscored, self.caps = 0, Caps()

    def write(self, stream: IO[bytes], format: Format, progress: Progress = silent) -> None:
        def rows() -> Iterator[list[CellValue]]:
            done = 0
            for chunk in chain([first], chunks):
                yield from chunk
                stream.flush()
                progress("Scoring", done := done + len(chunk), len(self._file))

        progress("Scoring", 0, len(self._file))
        first = next(chunks := self._chunks())  # so that a missing model writes nothing
        others = names.distinct(self._file.other_columns, taken=list(RESULT))
        format.write(stream, RESULT | dict.fromkeys(others, str), rows())

    def save(self, path: Path, format: Format, *, source: Path, progress: Progress = silent) -> None:
        """A new text file grows in place, so that an interrupted run keeps its rows. Any other appears when whole."""
        if is_same_file(path, source):
            raise InputError(f"{path} is the file being scored.", Remedy("give another name", ("output",)))
        check_not_live(path, self._workspace.settings.home, self._workspace.store.database.path)
        in_place = format.is_text and not path.exists()
        try:
            with path.open("wb") if in_place else replacing(path) as stream:
                stream.write(format.mark)
                self.write(stream, format, progress)
        finally:
            with suppress(OSError):
                if in_place and path.stat().st_size == len(format.mark):
                    path.unlink()

    def _chunks(self) -> Iterator[list[list[CellValue]]]:
        waiting: deque[list[PairRow]] = deque()  # a cluster asks for batches ahead of its answers

        def batches() -> Iterator[Sequence[Pair]]:
            rows = iter(self._file)
            while chunk := list(islice(rows, CHUNK_ROWS)):
                waiting.append(chunk)
                yield [row.pair for row in chunk if not row.cause]

        for verdicts in self._judged(batches()):
            each = iter(verdicts)
            yield [self._result(row, None if row.cause else next(each)) for row in waiting.popleft()]

    def _judged(self, batches: Iterator[Sequence[Pair]]) -> Iterator[list[Verdict]]:
        if self._cluster is None:
            yield from map(partial(judge_pairs, self.scorer), batches)
            return
        with closing(Cluster(self._cluster)) as cluster:
            workers = ClusterJudge(cluster, partial(worker_scorer, self._name), self.scorer, judge_pairs)
            yield from workers.judge_batches(batches)

    def _result(self, row: PairRow, verdict: Verdict | None) -> list[CellValue]:
        self.unscored += verdict is None
        if verdict:
            self.caps.add(f"line {row.line}", verdict)
        score, same = (verdict.score, verdict.same) if verdict else (None, None)
        others = (row.extra.get(name, "") for name in self._file.other_columns)
        return [*map(names.storable, row.pair), score, same, row.cause, row.line, *others]


def worker_scorer(name: str, threshold: float | None = None) -> Judge:
    """Runs on a worker, with that machine's own settings."""
    return current_workspace().scorers.get(name, threshold=threshold)
