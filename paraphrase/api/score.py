"""A verdict for each pair: as an array of scores, as a frame, or as a table that is written while it is scored."""

from __future__ import annotations

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, cast

import numpy as np

from paraphrase.api.frames import is_polars, own_frame, to_frame, warn
from paraphrase.api.workspace import Workspace, current_workspace
from paraphrase.comparison.languages import ByLanguage
from paraphrase.core.decision import MULTILINGUAL, Verdict
from paraphrase.core.messages import counted
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.errors import InputError, ParaphraseError, Remedy
from paraphrase.files.columns import Choice
from paraphrase.files.labels import NO_LABEL
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.reader import PairFile, PairRow, read_pairs
from paraphrase.files.table import TableSource, Upload
from paraphrase.files.writer import Columns, Format
from paraphrase.scorers import Judge, ScoreFunction, Scores, TextVectors
from paraphrase.scorers.checks import other_languages
from paraphrase.scorers.cluster import Cluster, on_worker

BadRows = Literal["raise", "nan"]
Answer = Verdict | str  # or the cause of there being none

CHUNK_ROWS = 256
NAMED_CAPS = 3


def score(
    pairs: TableSource,
    scorer: str | ScoreFunction | None = None,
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
            a list of pairs to their scores. By default neural, or multilingual for a pair that is not in English.
        bad_rows: With `nan`, a row that cannot be scored gets no score, and the others are scored.
        a: The first sentence's column, by name or number, where it is not found by itself.
        b: The second sentence's column.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    given = _pairs_in(pairs, bad_rows, a, b, sheet, header)
    found = chosen_scorer(current_workspace(), scorer)
    if found.unsure is None:  # its scores need no saved threshold, and so no database
        found = chosen_scorer(current_workspace(), scorer, threshold=0.5)
    verdicts, notes = _verdicts(found, given, bad_rows), ScoreNotes()
    for index, verdict in enumerate(verdicts):
        if verdict:
            notes.add(f"pairs[{index}]", given[index], verdict)
    for note in notes.sentences():  # an array has no room for reasons
        logging.getLogger("paraphrase").warning("%s", note)
    return np.array([verdict.score if verdict else np.nan for verdict in verdicts], dtype=np.float64)


def judge(
    pairs: TableSource,
    scorer: str | ScoreFunction | None = None,
    *,
    bad_rows: BadRows = "raise",
    a: str | None = None,
    b: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Any:
    """A frame of `score`, `paraphrase`, `sure` and `reasons`, with a row for each pair. The options are `score`'s.

    `paraphrase` says which side of the threshold the score is on. Act on it alone only where `sure` is true. A row
    that could not be scored has no score, and is neither.
    """
    given = _pairs_in(pairs, bad_rows, a, b, sheet, header)
    verdicts = _verdicts(chosen_scorer(current_workspace(), scorer), given, bad_rows)
    rows = [
        [verdict.score, verdict.same, verdict.sure, list(verdict.reasons)]
        if verdict
        else [None, False, False, ["This row could not be scored."]]
        for verdict in verdicts
    ]
    columns: Columns = {"score": float, "paraphrase": bool, "sure": bool, "reasons": object}
    frame = to_frame(columns, rows, polars=is_polars(pairs))
    own = None if is_polars(pairs) else own_frame(pairs)
    return frame if own is None else frame.set_axis(own.index)


def chosen_scorer(
    workspace: Workspace, name: str | ScoreFunction | None, project: str | None = None, threshold: float | None = None
) -> Judge:
    get = partial(workspace.scorers.get, project=project, threshold=threshold)
    return ByLanguage(get("neural"), get(MULTILINGUAL)) if name is None else get(name)


def answers(
    scorer: Judge, pairs: Sequence[Pair], vectors: TextVectors | None = None, progress: Progress = silent
) -> list[Answer]:
    """A pair that trips a fault in our code does not cost the others their verdicts."""
    try:
        return list(judge_pairs(scorer, pairs, vectors, progress))
    except ParaphraseError:
        raise
    except Exception:
        if not scorer.signature:  # the caller's own function
            raise
        found = [_answer_alone(scorer, pair) for pair in pairs]
        if len(found) > 1 and all(isinstance(answer, str) for answer in found):  # so no pair is at fault
            raise
        return found


def _answer_alone(scorer: Judge, pair: Pair) -> Answer:
    try:
        return judge_pairs(scorer, [pair])[0]
    except (ParaphraseError, OSError, MemoryError, ImportError):  # no fault of this pair's
        raise
    except Exception as error:
        return f"scoring it failed ({type(error).__name__}: {error})"


class ScoreNotes:
    """What a person who sees only the scores should know about them."""

    def __init__(self) -> None:
        self.unsure = self._capped = self._foreign = 0
        self._named_caps: list[str] = []
        self._first_foreign = ""

    def add(self, place: str, pair: Pair, verdict: Verdict) -> None:
        if not verdict.sure:
            self.unsure += 1
        if verdict.capped:
            self._capped += 1
        if verdict.capped and self._capped <= NAMED_CAPS:
            self._named_caps.append(f"{place}: {verdict.reasons[0]}")
        if verdict.reasons and other_languages(pair):
            self._foreign += 1
            self._first_foreign = self._first_foreign or f"{place}: {' '.join(verdict.reasons)}"

    def sentences(self) -> Iterator[str]:
        if self._capped:
            rest = f" And {self._capped - NAMED_CAPS:,} more." if self._capped > NAMED_CAPS else ""
            yield f"A difference capped {counted(self._capped, 'score')}. {' '.join(self._named_caps)}{rest}"
        if self._foreign:
            yield f"Not in English: {counted(self._foreign, 'pair')}, such as {self._first_foreign}"


def _pairs_in(
    source: TableSource, bad_rows: BadRows, a: str | None, b: str | None, sheet: str | None, header: bool | None
) -> list[Any]:
    """A pair for each row, or None for a row that has none."""
    if bad_rows not in ("raise", "nan"):
        raise InputError(f'bad_rows is "raise" or "nan", not {bad_rows!r}.')
    if not (_is_table(source) or a or b):
        given = list(cast("Iterable[object]", source))
        usable = usable_pairs(given, bad_rows)
        return [usable.get(index) for index in range(len(given))]
    if isinstance(source, Sized) and not isinstance(source, str) and len(source) == 0:
        return []
    return _pairs_in_file(read_unlabelled(source, a, b, sheet, header), bad_rows)


def _verdicts(scorer: Judge, pairs: Sequence[Pair | None], bad_rows: BadRows) -> list[Verdict | None]:
    found = iter(answers(scorer, [pair for pair in pairs if pair]))
    return as_verdicts([next(found) if pair else None for pair in pairs], bad_rows)


def as_verdicts(found: Sequence[Answer | None], bad_rows: BadRows) -> list[Verdict | None]:
    for index, answer in enumerate(found):
        if isinstance(answer, str) and bad_rows == "raise":
            raise InputError(f"pairs[{index}]: {answer}.", Remedy("score the others", ("bad_rows",), "nan"))
    return [answer if isinstance(answer, Verdict) else None for answer in found]


def read_unlabelled(
    source: TableSource, a: str | None, b: str | None, sheet: str | None, header: bool | None
) -> PairFile:
    """A column of labels is one more column to copy."""
    file = read_pairs(source, Choice(a, b, NO_LABEL, sheet=sheet, header=header))
    warn(file.notes)
    return file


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


def _pairs_in_file(file: PairFile, bad_rows: BadRows) -> list[Pair | None]:
    """A frame's blank rows keep their places, so that the scores can be its column."""
    rows = {row.line: row for row in file}
    height = file.table.sheet.height
    pairs: list[Pair | None] = []
    for line in range(1, height + 1) if height else rows:
        cause = rows[line].cause if line in rows else "the row is empty"
        if cause and bad_rows == "raise":
            place = f"pairs[{line - 1}]" if height else f"{file.name}, line {line}"
            raise InputError(f"{place}: {cause.capitalize()}.", Remedy("mend it, or get NaN", ("bad_rows",), "nan"))
        pairs.append(None if cause else rows[line].pair)
    return pairs


def _is_table(source: object) -> bool:
    """Whether this is a file, a frame or a data set, rather than the pairs themselves."""
    has_columns = hasattr(type(source), "columns") or hasattr(type(source), "column_names")
    return has_columns or isinstance(source, str | os.PathLike | Upload)


class FileScoring:
    """Scores a file chunk by chunk as it is written. The methods that write return notes for the user."""

    def __init__(self, workspace: Workspace, file: PairFile, scorer: str | None, cluster: str | None = None) -> None:
        self._workspace, self._file, self._name, self._cluster = workspace, file, scorer, cluster
        self.scorer = chosen_scorer(workspace, scorer)
        self.unscored, self.notes = 0, ScoreNotes()

    def write(self, stream: IO[bytes], format: Format, progress: Progress = silent) -> list[str]:
        return self._output(format, progress).write(stream, format)

    def save(self, path: Path, format: Format, *, source: Path, progress: Progress = silent) -> list[str]:
        """A new text file grows in place, so that an interrupted run keeps its rows. Any other appears when whole."""
        self._workspace.check_output(path, source)
        return self._output(format, progress).save(path, format, grow=True)

    def _output(self, format: Format, progress: Progress) -> Output:
        is_json = format.name in ("json", "jsonl")
        added: Columns = {"score": float, "paraphrase": bool, "cause": str, "line": int, "sure": bool}
        added = added | {"reasons": object if is_json else str}
        rows = (self._result(row, answer, is_json) for row, answer in self._answered(progress))
        return Output(self._file.table, rows, added, lead={"a": self._file.a, "b": self._file.b})

    def _answered(self, progress: Progress) -> Iterator[tuple[PairRow, Answer]]:
        waiting: deque[list[PairRow]] = deque()  # a cluster asks for batches ahead of its answers

        def batches() -> Iterator[list[Pair]]:
            rows = iter(self._file)
            while chunk := list(islice(rows, CHUNK_ROWS)):
                waiting.append(chunk)
                yield [row.pair for row in chunk if not row.cause]

        done = 0
        progress("Scoring", done, len(self._file))
        for batch in self._judged(batches()):
            chunk, found = waiting.popleft(), iter(batch)
            yield from ((row, row.cause or next(found)) for row in chunk)
            done += len(chunk)
            progress("Scoring", done, len(self._file))

    def _judged(self, batches: Iterator[list[Pair]]) -> Iterator[list[Answer]]:
        if self._cluster is None:
            yield from map(partial(answers, self.scorer), batches)
            return
        names = ["neural", MULTILINGUAL] if self._name is None else [self._name]
        thresholds = {name: self._workspace.scorers.threshold(name).value for name in names}
        work = partial(on_worker, partial(_worker_scorer_at, thresholds), self.scorer.signature, answers)
        with closing(Cluster(self._cluster)) as cluster:
            yield from cluster.map(work, ((batch, {}) for batch in batches))

    def _result(self, row: PairRow, answer: Answer, is_json: bool) -> OutputRow:
        if isinstance(answer, str):
            self.unscored += 1
            return OutputRow(row.line, [None, None, answer, row.line, None, None])
        self.notes.add(f"line {row.line}", row.pair, answer)
        reasons = list(answer.reasons) if is_json else " ".join(answer.reasons)
        return OutputRow(row.line, [answer.score, answer.same, None, row.line, answer.sure, reasons])


def worker_scorer(name: str, threshold: float | None = None) -> Judge:
    """Runs on a worker, with that machine's own settings."""
    return current_workspace().scorers.get(name, threshold=threshold)


def _worker_scorer_at(thresholds: dict[str, float]) -> Judge:
    """As `chosen_scorer`, for the one name or the two that it stands for, at the caller's thresholds."""
    scorers = [current_workspace().scorers.get(name, saved=value) for name, value in thresholds.items()]
    return ByLanguage(*scorers) if len(scorers) > 1 else scorers[0]
