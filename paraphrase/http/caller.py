"""How a route calls its use case: off the event loop, and only while its client waits."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Request

from paraphrase.api.users import check_may_use
from paraphrase.api.workspace import current_workspace
from paraphrase.core.progress import Progress

Result = TypeVar("Result")

_CLIENT_LEFT = 499


@dataclass(frozen=True)
class Client:
    request: Request

    async def run(self, work: Callable[[Progress], Result], threads: CapacityLimiter, *, scorer: str = "") -> Result:
        """`scorer` is the one that the client named. A route has its own `threads`, so it can starve no other."""
        await self.request.body()  # after which the only message to come is that the client has left
        client_left = asyncio.ensure_future(self.request.receive())

        def progress(note: str, done: float = 0, total: float | None = None) -> None:
            if client_left.done():
                raise HTTPException(_CLIENT_LEFT)

        def checked_work() -> Result:
            progress("Starting")
            check_may_use(current_workspace(), self.request.user, scorer)
            return work(progress)

        try:
            return await to_thread.run_sync(checked_work, limiter=threads)
        finally:
            client_left.cancel()


async def _caller(request: Request) -> Client:
    return Client(request)


Caller = Annotated[Client, Depends(_caller)]
