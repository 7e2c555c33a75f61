"""POST /compare."""

from anyio import CapacityLimiter
from fastapi import APIRouter
from pydantic import ConfigDict

from paraphrase.api import compare as api
from paraphrase.api.failures import without_places
from paraphrase.errors import UnavailableError
from paraphrase.http.bodies import Body, with_options
from paraphrase.http.caller import Caller
from paraphrase.http.failures import failure

router = APIRouter(tags=["Pairs"])
_threads = CapacityLimiter(2)  # more would only queue at the models, ahead of the pages


@with_options(api.compare, "scorer")
class CompareBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"a": "It is raining.", "b": "Rain is falling."}]})

    a: str
    b: str


@router.post("/compare", response_model=api.ComparisonJson)
async def compare(body: CompareBody, caller: Caller) -> object:
    """The verdict on two texts, with all the evidence: what `paraphrase compare --json` prints."""
    found = await caller.run(lambda _: api.compare(body.a, body.b, **body.options), _threads, scorer=body.scorer_name)
    shown = api.ComparisonJson.of(found)
    shown.unavailable = {name: without_places(reason) for name, reason in found.unavailable.items()}
    if no_verdict := found.unavailable.get(found.scorer):
        return failure(UnavailableError(no_verdict), **shown.model_dump(mode="json"))
    return shown
