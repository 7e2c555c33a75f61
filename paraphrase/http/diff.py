"""POST /diff."""

from anyio import CapacityLimiter
from fastapi import APIRouter, Response
from pydantic import ConfigDict

from paraphrase.api import diff as api
from paraphrase.core.decision import Outcome
from paraphrase.documents.report import Status
from paraphrase.http.bodies import Answer, Body, answer, with_options
from paraphrase.http.caller import Caller
from paraphrase.text.differences import Difference

router = APIRouter(tags=["Documents"])
_threads = CapacityLimiter(2)


@with_options(api.diff, "scorer", "threshold", "project")
class DiffBody(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"a": "We open at 9. Entry is £8.", "b": "It costs £18. Doors open at 9."}]}
    )

    a: str
    b: str


class Passage(Answer):
    text: str
    span: tuple[int, int]


class Piece(Answer):
    status: Status
    outcome: Outcome
    score: float
    reasons: list[str]
    settled: bool
    a: list[Passage]
    b: list[Passage]


class DiffAnswer(Answer):
    outcome: Outcome
    same: bool
    score: float
    threshold: float
    model: str
    signature: str
    differences: list[Difference]
    notes: list[str]
    pieces: list[Piece]


@router.post("/diff", response_model=DiffAnswer)
async def diff(body: DiffBody, caller: Caller) -> Response:
    """What was changed, added and dropped between two documents: what `paraphrase diff --json` prints."""
    return await caller.run(
        lambda progress: answer(api.diff(body.a, body.b, **body.options, progress=progress).to_json()),
        _threads,
        scorer=body.scorer_name,
    )
