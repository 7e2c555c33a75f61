"""POST /dedupe and /match, and the stored lists that /match can name."""

import json
from typing import Annotated, Any, Literal

from anyio import CapacityLimiter
from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field

from paraphrase.api.duplicates import lists
from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.listing import Listing, read_listing
from paraphrase.api.duplicates.match import find_matches
from paraphrase.core.pair import MAX_CHARACTERS
from paraphrase.core.progress import Progress
from paraphrase.errors import InputError
from paraphrase.files.output import Output
from paraphrase.http.bodies import MAX_ROWS, Answer, Body, answer, with_options
from paraphrase.http.caller import Caller

router = APIRouter(tags=["Tables"])

FEW_ROWS = 20  # to judge or to embed, in a request that does not wait for the long ones
ROW_CHARACTERS = 250  # a longer row counts as several
_long_runs = CapacityLimiter(2)
_look_ups = CapacityLimiter(8)  # so that one new ticket never waits for somebody's whole table

Rows = Annotated[list[Any], Field(min_length=1, max_length=MAX_ROWS, description="Objects, or plain texts.")]
_FAQ: list[Any] = [
    {"id": 1, "question": "How do I reset my password?"},
    {"id": 2, "question": "How can I reset my password?"},
]


class TableBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": _FAQ, "column": "question"}]})

    rows: Rows
    column: str | list[str] | None = Field(None, description="The key of the texts, or several, if they are not found.")


@with_options(
    find_duplicates, "scorer", "threshold", "kept_only", "keep", "keep_highest", "candidates", "min_cosine", "project"
)
class DedupeBody(TableBody):
    pass


@with_options(find_matches, "against_column", "top", "scorer", "threshold", "candidates", "project")
class MatchBody(TableBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": ["I forgot my password"], "against": _FAQ}]})

    against: Any = Field(description="Rows, or the name of a stored list.")


class NotCompared(Answer):
    line: int
    cause: str


class Summary(Answer):
    text: str
    remarks: list[str]
    rows: int
    judged: int
    not_compared: int
    scorer: str
    threshold: float
    signature: str


class DedupedRow(Answer, extra="allow"):
    """The row's own keys, and these unless `kept_only` was asked for."""

    line: int
    group: int
    keep: bool
    duplicate_of: int | None
    score: float | None
    possible_duplicate_of: int | None


class CloseCall(Answer):
    lines: tuple[int, int]
    a: str
    b: str
    score: float
    paraphrase: bool


class RemovedRow(Answer):
    line: int
    duplicate_of: int


class DedupeSummary(Summary):
    kept: int
    removed: int
    possible_duplicates: int
    groups: int
    exact_repeats: int
    min_cosine: float
    closest_calls: list[CloseCall] = Field(description="The least sure removals.")
    removed_rows: list[RemovedRow] | None = Field(description="With `kept_only`.")


class DedupeAnswer(Answer):
    rows: list[DedupedRow]
    summary: DedupeSummary
    not_compared: list[NotCompared]


class Match(Answer):
    line: int
    text: str
    verdict: Literal["exact", "paraphrase", "unsure", "no match"]
    score: float
    paraphrase: bool
    sure: bool
    reasons: list[str]
    row: dict[str, Any]


class MatchedRow(Answer, extra="allow"):
    """The row's own keys, and these."""

    line: int
    matches: list[Match]


class MatchSummary(Summary):
    matched: int
    exact: int
    unsure: int
    against_not_compared: int


class MatchAnswer(Answer):
    rows: list[MatchedRow]
    summary: MatchSummary
    not_compared: list[NotCompared]


class StoredAnswer(Answer):
    name: str
    rows: int
    not_compared: list[NotCompared]


class ListsAnswer(Answer):
    lists: list[str]


@router.post("/dedupe", response_model=DedupeAnswer)
async def dedupe(body: DedupeBody, caller: Caller) -> Response:
    """Mark the rows that surely repeat another for removal, and point out those that may."""

    def work(progress: Progress) -> Response:
        deduped = find_duplicates(_checked(body.rows, "rows"), body.column, **body.options, progress=progress)
        return _answer(deduped.output(kept_only=deduped.kept_only), deduped.report(), deduped.listing)

    return await caller.run(work, _threads(body), scorer=body.scorer_name)


@router.post("/match", response_model=MatchAnswer)
async def match(body: MatchBody, caller: Caller) -> Response:
    """Find each row's best matches among other rows, or in a stored list."""

    def work(progress: Progress) -> Response:
        is_stored = isinstance(body.against, str)
        against = lists.load(body.against) if is_stored else _checked(body.against, "against")
        matched = find_matches(_checked(body.rows, "rows"), against, body.column, **body.options, progress=progress)
        return _answer(matched.output(nested=True), matched.report(), matched.listing)

    return await caller.run(work, _threads(body), scorer=body.scorer_name)


@router.put("/lists/{name}", response_model=StoredAnswer)
async def store_list(name: str, body: TableBody, caller: Caller) -> Response:
    """Store rows to match against, in the place of any list of this name. For owners."""

    def work(progress: Progress) -> Response:
        listing = read_listing(_checked(body.rows, "rows"), body.column)
        lists.store(caller.request.user, name, listing, progress)
        return answer({"name": name, "rows": len(listing.cells), "not_compared": _rejected(listing)})

    return await caller.run(work, _threads(body))


@router.get("/lists")
async def stored_lists(caller: Caller) -> ListsAnswer:
    """The names of the stored lists."""
    return ListsAnswer(lists=await caller.run(lambda _: lists.names(), _look_ups))


@router.delete("/lists/{name}", status_code=204)
async def remove_list(name: str, caller: Caller) -> None:
    """For owners."""
    await caller.run(lambda _: lists.remove(caller.request.user, name), _look_ups)


def _threads(body: TableBody) -> CapacityLimiter:
    """A request's size takes in the length of its rows, each match that it asks for, and the rows to match against."""
    size = sum(1 + min(len(str(row)), MAX_CHARACTERS) // ROW_CHARACTERS for row in body.rows)
    if isinstance(body, MatchBody):
        size = size * body.options["top"] + (len(body.against) if isinstance(body.against, list) else 0)
    return _look_ups if size <= FEW_ROWS else _long_runs


def _checked(rows: Any, key: str) -> list[Any]:
    if not isinstance(rows, list) or not 1 <= len(rows) <= MAX_ROWS or {*map(type, rows)} not in ({dict}, {str}):
        raise InputError(f"{key}: Give a list of 1 to {MAX_ROWS:,} rows, either all objects or all texts.")
    try:
        json.dumps(rows, allow_nan=False)
    except ValueError:
        raise InputError(f"{key}: NaN and Infinity are not JSON. Send null.") from None
    return rows


def _rejected(listing: Listing) -> list[dict[str, Any]]:
    return [rejection._asdict() for rejection in listing.rejected]


def _answer(output: Output, summary: dict[str, Any], listing: Listing) -> Response:
    columns, values = output.flat()
    rows = [dict(zip(columns, row, strict=True)) for row in values]
    return answer({"rows": rows, "summary": summary, "not_compared": _rejected(listing)})
