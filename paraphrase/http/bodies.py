"""The bodies of requests and answers. A request is JSON of a limited size, with no key that would be ignored."""

import json
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeVar

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, create_model
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraphrase.api.options import options_of

MAX_BYTES = 10_000_000
MAX_ROWS = 10_000

_LIMITS: dict[str, dict[str, Any]] = {"scorer": {"max_length": 500}, "threshold": {"ge": 0, "le": 1, "strict": True}}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @property
    def options(self) -> dict[str, Any]:
        """By name, the keys that `with_options` took from the use case."""
        return {name: getattr(self, name) for name in type(self).__annotations__}

    @property
    def scorer_name(self) -> str:
        return getattr(self, "scorer", None) or ""


AnyBody = TypeVar("AnyBody", bound=Body)


def with_options(use_case: Callable[..., object], *names: str) -> Callable[[type[AnyBody]], type[AnyBody]]:
    """Give a body these options of its use case. They are named, since a client may not set one such as `cluster`."""

    def decorate(body: type[AnyBody]) -> type[AnyBody]:
        fields: dict[str, Any] = {}
        for name in names:
            types, default, help = options_of(use_case)[name]
            fields[name] = reduce(operator.or_, types), Field(default, description=help, **_LIMITS.get(name, {}))
        return create_model(body.__name__, __base__=body, **fields)

    return decorate


class Answer(BaseModel):
    """Describes a route's answer. The tests check real answers against it."""

    model_config = ConfigDict(extra="forbid")


def answer(content: object, status: int = 200) -> Response:
    """Escaped to ASCII, because what a client sent comes back in it, and may not be text."""
    return Response(json.dumps(content), status, media_type="application/json")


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
