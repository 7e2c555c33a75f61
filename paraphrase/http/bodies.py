"""What every request's body must be: JSON of a limited size, with no key that would be ignored."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BYTES = 10_000_000
MAX_ROWS = 10_000

ScorerName = Annotated[str, Field(max_length=500, description="`neural`, `tfidf`, a trained model, `hf:NAME`...")]
ThresholdField = Annotated[float | None, Field(ge=0, le=1, strict=True, description="By default, the scorer's own.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class BodyCheck:
    """ASGI middleware. It refuses a body by its headers if it can, and otherwise while it arrives."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def receiving() -> Message:
            nonlocal received
            _check_size(declared)
            message = await receive()
            _check_size(received := received + len(message.get("body", b"")))
            return message

        await self.app(scope, receiving, send)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise HTTPException(413, f"The body is over the limit of {MAX_BYTES:,} bytes. Send it in several requests.")
