"""POST /score."""

from typing import Annotated

from anyio import CapacityLimiter
from fastapi import APIRouter
from pydantic import ConfigDict, Field

from paraphrase.api import score as api
from paraphrase.api.batching import Batcher, ScoredPairs, score_batched
from paraphrase.api.workspace import current_workspace
from paraphrase.http.bodies import MAX_ROWS, Body, with_options
from paraphrase.http.caller import Caller

router = APIRouter(tags=["Pairs"])
_threads = CapacityLimiter(128)  # they only wait for the batcher
_batcher = Batcher()


@with_options(api.score, "scorer", "bad_rows")
class ScoreBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"pairs": [["It is raining.", "Rain is falling."]]}]})

    pairs: list[Annotated[list[str], Field(min_length=2, max_length=2, fail_fast=True)]] = Field(
        max_length=MAX_ROWS, fail_fast=True
    )
    threshold: float | None = Field(None, description="By default, the scorer's own.", ge=0, le=1, strict=True)
    project: str | None = Field(None, description="Use the threshold that this project keeps for the scorer.")


@router.post("/score")
async def score(body: ScoreBody, caller: Caller) -> ScoredPairs:
    """A score in [0, 1] and a verdict for each pair. Requests that arrive together share batches."""
    return await caller.run(
        lambda progress: score_batched(current_workspace(), _batcher, **dict(body), progress=progress),
        _threads,
        scorer=body.scorer_name,
    )
