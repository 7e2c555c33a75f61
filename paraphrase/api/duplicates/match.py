"""Match each row of one table against another table, or against a stored list."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from paraphrase.api.duplicates.listing import Listing, read_against, read_listing
from paraphrase.api.duplicates.lists import StoredList
from paraphrase.api.duplicates.models import models
from paraphrase.api.exports import Export
from paraphrase.api.frames import returning_frame, warn
from paraphrase.api.workspace import current_workspace
from paraphrase.core.decision import is_same
from paraphrase.core.messages import counted
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.matching import CLOSEST_JUDGED, Hit, Hits, find_hits
from paraphrase.duplicates.repeats import Repeats
from paraphrase.errors import InputError
from paraphrase.files import names
from paraphrase.files.table import TableSource
from paraphrase.files.writer import Columns, Format
from paraphrase.scorers.function import ScoreFunction
from paraphrase.text.embeddings import Vectors

MOST = 100  # matches or candidates, for each row
ADDED: Columns = {"line": int, "rank": int, "verdict": str, "paraphrase": bool, "score": float, "match_line": int}
NESTED: Columns = {"line": int, "matches": list}


@dataclass(frozen=True)
class Matched:
    """A table with each row's best matches. Only the verdicts depend on the threshold, so it can be replaced."""

    listing: Listing
    against: Listing
    hits: Hits
    scorer: str
    signature: str
    threshold: float

    def verdict(self, hit: Hit) -> str:
        return "exact" if hit.is_exact else "paraphrase" if is_same(hit.score, self.threshold) else "no match"

    def table(self) -> Export:
        """A row for each match, with the columns of both sides."""
        own = self.listing.beside(ADDED) | ADDED
        theirs = names.distinct([f"match_{name}" for name in self.against.columns], taken=list(own))
        return Export(own | dict(zip(theirs, self.against.columns.values(), strict=True)), self._flat_rows())

    def nested_table(self) -> Export:
        """A row for each of the first table's, with a list of its matches. Only JSON can hold it."""
        rows: Iterator[list[Any]] = (
            [*cells, line, list(map(self._described, self.hits.by_line.get(line, ())))]
            for line, cells in self.listing.rows.items()
        )
        return Export(self.listing.beside(NESTED) | NESTED, rows)

    def table_for(self, format: Format) -> Export:
        return self.nested_table() if format.name in ("json", "jsonl") else self.table()

    def frame(self) -> Any:
        warn([*self.listing.remarks(), *(f"In the table matched against: {note}" for note in self.against.remarks())])
        lines = [line for line in self.listing.rows for _ in self.hits.by_line.get(line, [None])]
        return self.listing.result_frame(lines, *self.table(), self.report())

    def unmatched(self) -> Export:
        """The rows with no paraphrase in the other table, just as they came."""
        matched = {line for line, hits in self.hits.by_line.items() if is_same(hits[0].score, self.threshold)}
        return Export(self.listing.columns, (cells for line, cells in self.listing.rows.items() if line not in matched))

    def matched_at(self, threshold: float) -> int:
        return sum(is_same(hits[0].score, threshold) for hits in self.hits.by_line.values())

    def counts(self) -> dict[str, int]:
        return {
            "rows": len(self.listing.rows),
            "matched": self.matched_at(self.threshold),
            "exact": sum(hits[0].is_exact for hits in self.hits.by_line.values()),
            "judged": self.hits.judged,
            "not_compared": len(self.listing.rejected),
            "against_not_compared": len(self.against.rejected),
        }

    def summary(self) -> str:
        count = self.counts()
        left = count["not_compared"] + count["against_not_compared"]
        return (
            f"{count['matched']:,} of {counted(count['rows'], 'row')} {'has' if count['matched'] == 1 else 'have'} "
            f"a paraphrase in {self.against.name}, {count['exact']:,} of them word for word. "
            f"{counted(count['judged'], 'pair')} judged."
        ) + (f" {counted(left, 'row')} could not be compared." if left else "")

    def report(self) -> dict[str, Any]:
        judge = {"scorer": self.scorer, "threshold": self.threshold, "signature": self.signature}
        return {"text": self.summary(), **self.counts(), **judge}

    def _flat_rows(self) -> Iterator[list[Any]]:
        for line, cells in self.listing.rows.items():
            if line not in self.hits.by_line:
                yield [*cells, line, 1, "not compared", False, None, None, *[None] * len(self.against.columns)]
            for rank, hit in enumerate(self.hits.by_line.get(line, ()), 1):
                found = self.verdict(hit), is_same(hit.score, self.threshold), hit.score, hit.line
                yield [*cells, line, rank, *found, *self.against.rows[hit.line]]

    def _described(self, hit: Hit) -> dict[str, Any]:
        return {
            "line": hit.line,
            "text": self.against.texts[hit.line],
            "score": hit.score,
            "paraphrase": is_same(hit.score, self.threshold),
            "row": dict(zip(self.against.columns, self.against.rows[hit.line], strict=True)),
        }


def find_matches(
    table: TableSource | Listing,
    against: TableSource | Listing | StoredList,
    column: str | None = None,
    *,
    against_column: str | None = None,
    top: int = 1,
    scorer: str | ScoreFunction | None = None,
    threshold: float | None = None,
    candidates: int = CLOSEST_JUDGED,
    cluster: str | None = None,
    sheet: str | None = None,
    against_sheet: str | None = None,
    header: bool | None = None,
    against_header: bool | None = None,
    progress: Progress = silent,
) -> Matched:
    """Each row's best matches in another table, with a row for each match.

    It has the table's own columns, then `line`, `rank`, `verdict`, `paraphrase`, `score`, `match_line`, and the other
    table's columns after `match_`. The verdict is "exact", "paraphrase", "no match" or "not compared".

    Args:
        table: Strings, dictionaries, a frame or one of its columns, or a file's path.
        against: The table to look for each row in.
        column: The column of texts, by name or number, where it is not found by itself.
        against_column: The other table's column of texts. By default, the one of the same name if it has that.
        top: How many matches to give for each row, best first, even if none is a paraphrase.
        scorer: The judge. By default `intent-fast`, with `intent` for its close calls.
        threshold: The lowest score of a paraphrase. By default, the scorer's.
        candidates: How many of a row's closest texts to judge; at least `top`.
        cluster: A Dask scheduler's address, to embed and judge on its workers.
        sheet: A workbook's sheet.
        against_sheet: The other workbook's sheet.
        header: Whether a file's first row names its columns.
        against_header: Whether the other file's first row names its columns.
        progress: Called often with a note, the work done and its total.
    """
    workspace, listing = current_workspace(), read_listing(table, column, sheet=sheet, header=header)
    if not isinstance(against, StoredList):
        against = read_against(against, against_column, column, sheet=against_sheet, header=against_header)
    if not (1 <= top <= MOST and 1 <= candidates <= MOST):
        raise InputError(f"The number of matches to give, and of candidates to judge, must be from 1 to {MOST}.")
    other = against.listing if isinstance(against, StoredList) else against
    if not other.texts:
        raise InputError(f"{other.name} has no text to match against.")
    targets = against.repeats if isinstance(against, StoredList) else Repeats(other.texts)
    progress("Loading the models")
    with models(workspace, scorer, threshold=threshold, cluster=cluster) as run:

        def target_vectors() -> Vectors:
            if isinstance(against, StoredList):
                return run.remember(targets.texts, against.vectors)
            return run.embed(targets.texts, progress)

        queries = Repeats(listing.texts)
        hits = find_hits(
            queries,
            targets,
            target_vectors,
            run.embed,
            run.judge,
            run.ranking,
            top=top,
            candidates=candidates,
            progress=progress,
        )
    return Matched(listing, other, hits, run.name, run.signature, run.threshold)


match = returning_frame(find_matches, "match")
