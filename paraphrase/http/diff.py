"""POST /diff."""

from typing import Any

from anyio import CapacityLimiter
from fastapi import APIRouter
from pydantic import ConfigDict

from paraphrase.api import diff as service
from paraphrase.http.bodies import Body, ScorerName, ThresholdField
from paraphrase.http.caller import Caller

router = APIRouter(tags=["Documents"])
_threads = CapacityLimiter(2)


class DiffBody(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"a": "We open at 9. Entry is £8.", "b": "It costs £18. Doors open at 9."}]}
    )

    a: str
    b: str
    scorer: ScorerName = "strict"
    threshold: ThresholdField = None


@router.post("/diff", response_model=dict[str, Any])
async def diff(body: DiffBody, caller: Caller) -> object:
    """What was changed, added and dropped between two documents: what `paraphrase diff --json` prints."""
    return await caller.run(
        lambda workspace, progress: service.diff(workspace, **dict(body), progress=progress).to_json(),
        _threads,
        scorer=body.scorer,
    )
