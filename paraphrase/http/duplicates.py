"""POST /dedupe and /match, and the stored lists that /match can name."""

import json
from typing import Annotated, Any

from anyio import CapacityLimiter
from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field

from paraphrase.api.duplicates import dedupe as deduping
from paraphrase.api.duplicates import lists
from paraphrase.api.duplicates import match as matching
from paraphrase.api.duplicates.dedupe import Keep
from paraphrase.api.duplicates.listing import Listing, read_against, read_listing
from paraphrase.api.exports import Export
from paraphrase.api.workspace import Workspace
from paraphrase.core.progress import Progress
from paraphrase.duplicates.grouping import CANDIDATES
from paraphrase.duplicates.matching import CLOSEST_JUDGED
from paraphrase.errors import InputError
from paraphrase.http.bodies import MAX_ROWS, Body, ThresholdField
from paraphrase.http.caller import Caller

router = APIRouter(tags=["Tables"])

FEW_ROWS = 20
_long_runs = CapacityLimiter(2)
_look_ups = CapacityLimiter(8)  # so that one new ticket never waits for somebody's whole table

Rows = Annotated[list[Any], Field(min_length=1, max_length=MAX_ROWS, description="Objects, or plain texts.")]
JudgeName = Annotated[
    str | None, Field(max_length=500, description="By default `intent-fast`, with `intent` for its close calls.")
]
_FAQ: list[Any] = [
    {"id": 1, "question": "How do I reset my password?"},
    {"id": 2, "question": "How can I reset my password?"},
]


class TableBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": _FAQ, "column": "question"}]})

    rows: Rows
    column: str | None = Field(None, description="The key of the texts, where it is not found by itself.")


class DedupeBody(TableBody):
    scorer: JudgeName = None
    threshold: ThresholdField = None
    kept_only: bool = Field(False, description="Give only the kept rows, as they came.")
    keep: Keep = "central"
    keep_highest: str | None = Field(None, description="Keep the highest number or date under this key.")
    candidates: int = Field(CANDIDATES, description="The most groups to judge a row against.")
    min_cosine: float | None = Field(None, description="Judge no rows less alike: 0.5, and up to 0.65 in a long list.")
    project: str | None = Field(None, description="Obey this project's labels, keepers and threshold.")


class MatchBody(TableBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": ["I forgot my password"], "against": _FAQ}]})

    against: Any = Field(description="Rows, or the name of a stored list.")
    against_column: str | None = None
    top: int = 1
    scorer: JudgeName = None
    threshold: ThresholdField = None
    candidates: int = Field(CLOSEST_JUDGED, description="How many of a row's closest texts to judge; at least `top`.")


@router.post("/dedupe")
async def dedupe(body: DedupeBody, caller: Caller) -> Response:
    """`rows`, each with its `line`, `group`, `keep`, `duplicate_of` and `score`; and a `summary`."""

    def work(workspace: Workspace, progress: Progress) -> Response:
        options = body.model_dump(exclude={"rows", "column", "kept_only"})
        deduped = deduping.dedupe(workspace, _listing(body), **options, progress=progress)
        return _answer(deduped.table(kept_only=body.kept_only), deduped.report(), deduped.listing)

    return await caller.run(work, _threads(body), scorer=body.scorer or "")


@router.post("/match")
async def match(body: MatchBody, caller: Caller) -> Response:
    """`rows`, each with its `line` and its `matches`, best first; and a `summary`."""

    def work(workspace: Workspace, progress: Progress) -> Response:
        against = (
            lists.load(workspace, body.against)
            if isinstance(body.against, str)
            else read_against(_checked(body.against, "against"), body.against_column, body.column)
        )
        options = body.model_dump(include={"scorer", "top", "threshold", "candidates"})
        matched = matching.match(workspace, _listing(body), against, **options, progress=progress)
        return _answer(matched.nested_table(), matched.report(), matched.listing)

    return await caller.run(work, _threads(body), scorer=body.scorer or "")


@router.put("/lists/{name}")
async def store_list(name: str, body: TableBody, caller: Caller) -> dict[str, Any]:
    """Store rows with their vectors, in the place of any list of this name. For owners."""

    def work(workspace: Workspace, progress: Progress) -> dict[str, Any]:
        lists.store(workspace, caller.request.user, name, listing := _listing(body), progress)
        return {"name": name, "rows": len(listing.rows), "not_compared": _rejected(listing)}

    return await caller.run(work, _threads(body))


@router.get("/lists")
async def stored_lists(caller: Caller) -> dict[str, list[str]]:
    """The names of the stored lists."""
    return {"lists": await caller.run(lambda workspace, _: lists.names(workspace), _look_ups)}


@router.delete("/lists/{name}", status_code=204)
async def remove_list(name: str, caller: Caller) -> None:
    """For owners."""
    await caller.run(lambda workspace, _: lists.remove(workspace, caller.request.user, name), _look_ups)


def _threads(body: TableBody) -> CapacityLimiter:
    return _look_ups if len(body.rows) <= FEW_ROWS else _long_runs


def _listing(body: TableBody) -> Listing:
    return read_listing(_checked(body.rows, "rows"), body.column)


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


def _answer(table: Export, summary: dict[str, Any], listing: Listing) -> Response:
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    # Escaped to ASCII, because the client's other columns come back, and they may not be text.
    body = json.dumps({"rows": rows, "summary": summary, "not_compared": _rejected(listing)})
    return Response(body, media_type="application/json")
