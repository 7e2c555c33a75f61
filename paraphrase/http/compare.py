"""POST /compare."""

from typing import Any

from anyio import CapacityLimiter
from fastapi import APIRouter
from pydantic import ConfigDict

from paraphrase.api import compare as service
from paraphrase.errors import UnavailableError
from paraphrase.http.bodies import Body, ScorerName
from paraphrase.http.caller import Caller
from paraphrase.http.failures import failure

router = APIRouter(tags=["Pairs"])
_threads = CapacityLimiter(2)  # more would only queue at the models, ahead of the pages


class CompareBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"a": "It is raining.", "b": "Rain is falling."}]})

    a: str
    b: str
    scorer: ScorerName = "neural"


@router.post("/compare", response_model=dict[str, Any])
async def compare(body: CompareBody, caller: Caller) -> object:
    """The verdict on two texts, with all the evidence: what `paraphrase compare --json` prints."""
    comparison = await caller.run(
        lambda workspace, _: service.compare(workspace, body.a, body.b, body.scorer), _threads, scorer=body.scorer
    )
    if no_verdict := comparison.unavailable.get(body.scorer):
        return failure(UnavailableError(no_verdict), **comparison.to_json())
    return comparison.to_json()
