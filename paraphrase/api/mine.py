"""Find the pairs in a list that are worth reading or labelling, among the candidates that `dedupe` finds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.listing import Listing, read_listing
from paraphrase.api.duplicates.models import run_models
from paraphrase.api.exports import Export
from paraphrase.api.frames import is_polars, returning_frame, to_frame, warn
from paraphrase.api.imports import Receipt, import_rows
from paraphrase.api.workspace import current_workspace
from paraphrase.core.decision import Verdict
from paraphrase.core.messages import counted
from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, silent
from paraphrase.duplicates.candidates import find_candidates
from paraphrase.duplicates.repeats import joined
from paraphrase.errors import InputError
from paraphrase.files.table import TableSource
from paraphrase.scorers import Judge, ScoreFunction
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Project, check_name

JUDGED = 2_000
LINKS = 5  # of each sentence, to earlier ones
LEAST_COSINE = 0.4  # lower than for a duplicate, since near misses are wanted too


class MinedPair(NamedTuple):
    pair: Pair
    verdict: Verdict
    cosine: float


@dataclass(frozen=True)
class Mined:
    listing: Listing
    scorer: Judge
    pairs: list[MinedPair]  # highest score first
    groups: list[list[int]] | None  # the lines of each, largest first, if they were asked for
    unjudged: int
    top: int | None
    queued: Receipt | None = None

    def table(self) -> Export:
        if self.groups is None:
            rows = [(*pair, verdict.score, verdict.same) for pair, verdict, _ in self.pairs[: self.top]]
            return Export({"a": str, "b": str, "score": float, "paraphrase": bool}, rows)
        members = [(n, line, self.listing.text(line)) for n, lines in enumerate(self.groups, 1) for line in lines]
        return Export({"group": int, "line": int, "sentence": str}, members)

    def frame(self) -> Any:
        warn([*self.listing.remarks(), *([self.summary()] if self.unjudged else [])])
        return to_frame(*self.table(), polars=is_polars(self.listing.source))

    def summary(self) -> str:
        distinct, same = len(self.listing.repeats), sum(found.verdict.same for found in self.pairs)
        repeats = len(self.listing.texts) - distinct
        copies = f" and {counted(repeats, 'exact repeat')}" if repeats else ""
        left = f" Left unjudged: {counted(self.unjudged, 'less similar candidate')}." if self.unjudged else ""
        return (
            f"{counted(distinct, 'distinct sentence')}{copies}. "
            f"{counted(len(self.pairs), 'candidate pair')} judged, {same:,} with the same meaning.{left}"
        )

    def queue(self, project: str | Project, count: int | None) -> Receipt:
        """Add pairs to a project, unlabelled. Likely paraphrases alternate with the closest that were judged not so."""
        same = [found for found in self.pairs if found.verdict.same]
        hard = sorted((found for found in self.pairs if not found.verdict.same), key=lambda found: -found.cosine)
        pairs = [NewPair(found.pair) for found in chain.from_iterable(zip_longest(same, hard)) if found]
        return import_rows(current_workspace(), project, pairs[:count], f"mined from {self.listing.name}")


def mine_list(
    sentences: TableSource | Listing,
    column: str | None = None,
    *,
    scorer: str | ScoreFunction = "neural",
    top: int | None = None,
    groups: bool = False,
    judge: int | None = None,
    project: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    progress: Progress = silent,
) -> Mined:
    """The likeliest duplicates in a list, best first, with the columns `a`, `b`, `score` and `paraphrase`.

    Args:
        sentences: Strings, a frame or one of its columns, or a file's path. Polars in gives Polars out; else pandas.
        column: The column of sentences, by name or number, where it is not found by itself.
        scorer: The judge: a scorer's name, or hf:NAME.
        top: Give only the best pairs, or the largest groups.
        groups: Give `group`, `line` and `sentence` for each member of `dedupe`'s groups, instead of pairs.
        judge: The most pairs to score: 2,000, or twice `top`. It does not limit `groups`.
        project: Also queue the pairs there, unlabelled, with hard negatives.
        sheet: A workbook's sheet.
        header: Whether a file's first row names its columns.
    """
    if project is not None:
        check_name(project, "project's name")  # before the long work, rather than when it is queued
    if any(count is not None and count < 1 for count in (top, judge)):
        raise InputError("The number of pairs to give or to judge must be 1 or more.")
    listing = read_listing(sentences, column, sheet=sheet, header=header)
    if len(listing.texts) < 2:
        raise InputError(f"The list has {counted(len(listing.texts), 'sentence')}. Give 2 or more.")

    if groups:
        deduped = find_duplicates(listing, scorer=scorer, progress=progress)
        found, models, verdicts, unjudged = deduped.candidates, deduped.models, deduped.grouping.verdicts, 0
        members = (sorted([keeper, *lines]) for keeper, lines in deduped.groups.items())
        largest = sorted(members, key=lambda lines: (-len(lines), lines[0]))[:top]
    else:
        progress("Loading the models")
        with run_models([listing], scorer) as models:
            found = find_candidates(listing.repeats, models.embed, central=False, progress=progress)
            links = replace(found, earlier=found.earlier.closest(LINKS)).links(LEAST_COSINE)
            closest = list(islice(links, judge or max(JUDGED, 2 * (top or 0))))
            rows = [(found.repeats.texts[one], found.repeats.texts[other]) for one, other in closest]
            verdicts = dict(zip(closest, models.rows.judge(rows, progress), strict=True))
        largest, unjudged = None, len(links) - len(closest)

    pairs = [
        MinedPair(Pair(*(joined(found.repeats.texts[number]) for number in two)), verdict, found.cosine(*two))
        for two, verdict in sorted(verdicts.items(), key=lambda item: -item[1].score)
    ]
    mined = Mined(listing, models.scorer, pairs, largest, unjudged, top)
    return mined if project is None else replace(mined, queued=mined.queue(project, top))


mine = returning_frame(mine_list, "mine")
