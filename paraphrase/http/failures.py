"""Every failure is `{"detail": "the cause and the remedy"}`, which names keys of the body, never a flag or a path."""

from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel

from paraphrase.api.failures import without_places
from paraphrase.api.users import ForbiddenError
from paraphrase.core.messages import explain
from paraphrase.errors import InputError, ParaphraseError, StaleError
from paraphrase.http.bodies import MAX_BYTES, MAX_ROWS, answer

_STATUSES = {ForbiddenError: 403, StaleError: 409, InputError: 422, ParaphraseError: 503, OSError: 503, Exception: 500}


class Failure(BaseModel):
    detail: str


def _as_key(option: str, value: str | None) -> str:
    return f'"{option}"' if value is None else f'"{option}": "{value}"'


def failure(error: Exception, **evidence: object) -> Response:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return answer({"detail": without_places(explain(error, _as_key)), **evidence}, status)


async def _failed(_request: Request, error: Exception) -> Response:
    return failure(InputError(_cause(error.errors()[0])) if isinstance(error, RequestValidationError) else error)


def _cause(fault: dict[str, Any]) -> str:
    steps, context = fault["loc"][1:], fault.get("ctx", {})
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON: {context['error']}, at character {steps[0]}."
    if not place:  # FastAPI parses no other type, and a form cannot send this one, so no other site's form gets in.
        return "The body must be a JSON object, sent as application/json. Its keys are listed at /api/v1/docs."
    if fault["type"] == "extra_forbidden":
        return f"{place}: There is no such key. The keys are listed at /api/v1/docs."
    if fault["type"] == "too_long" and len(steps) == 1:
        return f"{place}: There are more than the limit of {context['max_length']:,}. Send them in several requests."
    return f"{place}: {fault['msg']}."


async def _unreadable(_request: Request, _error: Exception) -> Response:
    return failure(InputError("The body is not valid JSON in UTF-8."))


HANDLERS: dict[Any, Any] = {400: _unreadable, **dict.fromkeys([RequestValidationError, *_STATUSES], _failed)}
DESCRIBED: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": description}
    for status, description in {
        401: "People sign in here, and the key is missing or no longer works.",
        403: "Only an owner may do this, or the request came from another site's page.",
        413: f"The body is over {MAX_BYTES:,} bytes.",
        422: f"The body cannot be used as it is, or has over {MAX_ROWS:,} rows.",
        503: "A model or the database is out of reach.",
    }.items()
}
