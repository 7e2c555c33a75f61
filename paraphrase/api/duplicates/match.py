"""Match each row of one table against another table, or against a stored list."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from paraphrase.api.duplicates.listing import Listing, TextColumns, read_against, read_listing
from paraphrase.api.duplicates.lists import IndexedList
from paraphrase.api.duplicates.models import RunModels, run_models
from paraphrase.api.duplicates.project import TableProject
from paraphrase.api.frames import returning_frame, warn
from paraphrase.core.decision import Verdict
from paraphrase.core.messages import counted
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.decisions import Decisions
from paraphrase.duplicates.matching import Hit, MatchCandidates, best_hits, find_match_candidates
from paraphrase.errors import InputError
from paraphrase.files.output import Output, OutputRow
from paraphrase.files.table import TableSource
from paraphrase.files.writer import Columns
from paraphrase.scorers import ScoreFunction

MOST = 100  # matches or candidates, for each row
ADDED: Columns = {
    "line": int,
    "rank": int,
    "verdict": str,
    "paraphrase": bool,
    "score": float,
    "sure": bool,
    "reasons": str,
    "match_line": int,
}
NESTED: Columns = {"line": int, "matches": list}
VERDICTS = {"same": "paraphrase", "unsure": "unsure", "different": "no match"}


class Match(NamedTuple):
    line: int  # in the other table
    verdict: Verdict
    is_exact: bool

    @property
    def title(self) -> str:
        return "exact" if self.is_exact else VERDICTS[self.verdict.outcome]


@dataclass(frozen=True)
class Matched:
    """A table with each row's best matches, and all that is needed to choose them again after a decision."""

    listing: Listing
    against: Listing
    candidates: MatchCandidates
    models: RunModels
    top: int
    decisions: Decisions
    hits: list[list[Hit]]

    def with_decisions(self, decisions: Decisions) -> Matched:
        if decisions == self.decisions:
            return self
        hits = best_hits(self.candidates, self.models.rows, decisions, top=self.top, margin=self.models.margin)
        return replace(self, decisions=decisions, hits=hits)

    @cached_property
    def matches(self) -> dict[int, list[Match]]:
        """By line, best first. A row that could not be compared has none."""
        by_line: dict[int, list[Match]] = {line: [] for line in self.listing.cells}
        theirs = self.candidates.targets.lines
        for lines, hits in zip(self.candidates.queries.lines, self.hits, strict=True):
            found = (Match(line, hit.verdict, hit.is_exact) for hit in hits for line in theirs[hit.target])
            best = list(islice(found, self.top))
            by_line |= dict.fromkeys(lines, best)
        return by_line

    def lines(self, *titles: str) -> list[int]:
        """Of the rows whose best match has one of these verdicts."""
        return [line for line, matches in self.matches.items() if matches and matches[0].title in titles]

    def output(self, *, nested: bool = False, with_refused: bool = True) -> Output:
        """A row for each match or, `nested` for JSON, a list of matches in each row.

        Without the refused candidates, a row with no match has nothing of the other table.
        """
        if nested:
            rows = [OutputRow(line, (line, [*map(self._nested, found)])) for line, found in self.matches.items()]
            return Output(self.listing.table, rows, NESTED)
        return Output(self.listing.table, list(self._flat(with_refused)), ADDED, self.against.table)

    def unmatched(self) -> Output:
        """The rows with no sure match, just as they came."""
        matched = set(self.lines("exact", "paraphrase"))
        return Output(self.listing.table, [OutputRow(line) for line in self.matches if line not in matched])

    def frame(self) -> Any:
        warn(self.remarks())
        return self.listing.frame(self.output(), self.report())

    def counts(self) -> dict[str, int]:
        return {
            "rows": len(self.matches),
            "matched": len(self.lines("exact", "paraphrase")),
            "exact": len(self.lines("exact")),
            "unsure": len(self.lines("unsure")),
            "judged": sum(not hit.is_exact for hits in self.hits for hit in hits),
            "not_compared": len(self.listing.rejected),
            "against_not_compared": len(self.against.rejected),
        }

    def summary(self) -> str:
        count = self.counts()
        left = count["not_compared"] + count["against_not_compared"]
        return (
            f"{count['matched']:,} of {counted(count['rows'], 'row')} {'has' if count['matched'] == 1 else 'have'} "
            f"a paraphrase in {self.against.name}, {count['exact']:,} of them word for word. "
            f"{count['unsure']:,} more may have one."
        ) + (f" {counted(left, 'row')} could not be compared." if left else "")

    def remarks(self) -> list[str]:
        theirs = (f"In {self.against.name}, which it is matched against: {note}" for note in self.against.remarks())
        return [*self.listing.remarks(), *theirs, *self.models.remarks()]

    def report(self) -> dict[str, Any]:
        scorer = self.models.scorer
        judge = {"scorer": scorer.name, "threshold": scorer.threshold, "signature": scorer.signature}
        return {"text": self.summary(), "remarks": self.remarks(), **self.counts(), **judge}

    def _flat(self, with_refused: bool) -> Iterator[OutputRow]:
        for line, matches in self.matches.items():
            if not matches:
                yield OutputRow(line, (line, 1, "not compared", False, None, False, "", None))
            for rank, match in enumerate(matches, 1):
                verdict = match.verdict
                other = match.line if with_refused or match.title != "no match" else None
                if other or rank == 1:
                    judged = match.title, verdict.same, verdict.score, verdict.sure, " ".join(verdict.reasons)
                    yield OutputRow(line, (line, rank, *judged, other), other)

    def _nested(self, match: Match) -> dict[str, Any]:
        return {
            "line": match.line,
            "text": self.against.text(match.line),
            "verdict": match.title,
            "score": match.verdict.score,
            "paraphrase": match.verdict.same,
            "sure": match.verdict.sure,
            "reasons": list(match.verdict.reasons),
            "row": self.against.records[match.line],
        }


def find_matches(
    table: TableSource | Listing,
    against: TableSource | Listing | IndexedList,
    column: TextColumns = None,
    *,
    against_column: TextColumns = None,
    top: int = 1,
    scorer: str | ScoreFunction | None = None,
    threshold: float | None = None,
    candidates: int = 5,
    project: str | None = None,
    cluster: str | None = None,
    sheet: str | None = None,
    against_sheet: str | None = None,
    header: bool | None = None,
    against_header: bool | None = None,
    progress: Progress = silent,
) -> Matched:
    """A row for each match: the table's own columns, then `line`, `rank`, `verdict`, `paraphrase`, `score`, `sure`,
    `reasons`, `match_line`, and the other table's columns after `match_`.

    The verdict is "exact", "paraphrase", "unsure", "no match" or "not compared".

    Args:
        table: Strings, dictionaries, a frame or one of its columns, or a file's path.
        against: The table to look for each row in.
        column: The column of texts, where it is not found by itself. Given several, a match must agree in them all.
        against_column: The other table's. By default, those named by `column` if it has them.
        top: How many matches to give for each row, best first, even if none is a paraphrase.
        scorer: The judge. By default `intent`, or `multilingual` for other languages than English.
        threshold: Take a score of this or more for a match, and leave no score unsure.
        candidates: How many of a row's closest texts may be judged; at least `top`.
        project: Obey the matches that were chosen or rejected in this project, and its threshold.
        cluster: A Dask scheduler's address, to embed and judge on its workers.
        sheet: A workbook's sheet.
        against_sheet: The other workbook's sheet.
        header: Whether a file's first row names its columns.
        against_header: Whether the other file's does.
    """
    if not (1 <= top <= MOST and 1 <= candidates <= MOST):
        raise InputError(f"The number of matches to give, and of candidates to judge, must be from 1 to {MOST}.")
    listing = read_listing(table, column, sheet=sheet, header=header)
    if not isinstance(against, IndexedList):
        against = IndexedList(read_against(against, against_column, column, sheet=against_sheet, header=against_header))
    if len(listing.compared) != len(against.listing.compared):  # such as a title and a body, against a question
        listing, against = listing.as_one_column(), against.as_one_column
    other = against.listing
    if not other.texts:
        raise InputError(f"{other.name} has no text to match against.")
    decisions = Decisions() if project is None else TableProject.existing(project).decisions()

    progress("Loading the models")
    with run_models([other, listing], scorer, threshold=threshold, project=project, cluster=cluster) as models:
        vectors = partial(against.vectors, models, progress)
        found = find_match_candidates(
            listing.repeats, other.repeats, vectors, models.embed, top=top, count=candidates, progress=progress
        )
        hits = best_hits(found, models.rows, decisions, top=top, margin=models.margin, progress=progress)
    return Matched(listing, other, found, models, top, decisions, hits)


match = returning_frame(find_matches, "match")
