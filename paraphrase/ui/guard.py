"""The one guard. Every page, deep link, websocket, upload and download passes through it."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from paraphrase.errors import UnavailableError
from paraphrase.store.users import User
from paraphrase.ui.door import BROWSER_COOKIE, KEY_COOKIE, Door, door, is_loopback
from paraphrase.ui.session import workspace

RECHECK_SECONDS = 3
COOKIE_SECONDS = 365 * 24 * 3600

_HEALTH = "/_stcore/health"
_OWNERS_ONLY = ("/media/", "/_stcore/upload_file/")
_POLICY_VIOLATION = 1008
_NOTICE = Template((Path(__file__).parent / "notice.html").read_text(encoding="utf-8"))


def _notice(status: int, title: str, remedy: str) -> Response:
    return HTMLResponse(_NOTICE.substitute(title=title, remedy=remedy), status, {"Cache-Control": "no-store"})


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, entrance = HTTPConnection(scope), door()
        if answer := await run_in_threadpool(_own_answer, request, entrance):
            refuse_or_answer = WebSocketClose(_POLICY_VIOLATION) if scope["type"] == "websocket" else answer
            return await refuse_or_answer(scope, receive, send)
        # Streamlit looks up this machine's public address when it doubts an origin, and this one is already checked.
        del MutableHeaders(scope=scope)["origin"]
        if scope["type"] == "http":
            return await self._app(scope, receive, _with_headers(send, request))
        if entrance.locked:
            receive = _until_revoked(receive, send, request.cookies.get(KEY_COOKIE, ""))
        return await self._app(scope, receive, send)


def _own_answer(request: HTTPConnection, entrance: Door) -> Response | None:
    """The guard's answer to a request, or None to let it through."""
    if _is_foreign(request, entrance):
        remedy = "If it should, its operator can set <code>PARAPHRASE_PUBLIC_URL</code> to this address."
        return _notice(403, "The app does not answer at this address", remedy)
    path = request.scope["path"]
    if path == _HEALTH:
        return None
    if not entrance.locked:
        return RedirectResponse("/", 303) if "key" in request.query_params else None
    if path == "/sign-out":
        response = _notice(200, "You are signed out", "Open your personal link to sign in again.")
        response.delete_cookie(KEY_COOKIE)
        return response
    try:
        user = _user(request.query_params.get("key", request.cookies.get(KEY_COOKIE, "")))
    except UnavailableError:
        return _notice(503, "The database is out of reach", "Nothing that was saved is lost. Try again in a moment.")
    if user is None:
        remedy = "If you have none, or yours has stopped working, ask whoever runs this app for a new one."
        return _notice(401, "Open your personal link to sign in", remedy)
    if "key" in request.query_params:
        return _signed_in(request, entrance)
    if user.role != "owner" and any(part in path for part in _OWNERS_ONLY):
        return _notice(403, "Only owners upload and download", "Ask an owner for the file.")
    return None


def _is_foreign(request: HTTPConnection, entrance: Door) -> bool:
    host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
    local_address = (request.scope.get("server") or ("",))[0]
    proxied = "x-forwarded-for" in request.headers or "forwarded" in request.headers
    if not entrance.locked and (proxied or not is_loopback(local_address)):
        return True  # Someone has opened the app to other machines without its knowing.
    try:
        hostname = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return True
    own_origins = (None, f"{request.url.scheme.replace('ws', 'http')}://{host}", entrance.public_url)
    return not entrance.answers_to(hostname, local_address) or origin not in own_origins


def _user(key: str) -> User | None:
    return workspace().store.users.with_key(key)


def _signed_in(request: HTTPConnection, entrance: Door) -> Response:
    """Move the key from the address bar, where it would be shared by accident, to a cookie that scripts cannot read."""
    response = RedirectResponse("/", 303, {"Cache-Control": "no-store"})
    secure = (entrance.public_url or request.url.scheme).startswith("https")
    response.set_cookie(KEY_COOKIE, request.query_params["key"], COOKIE_SECONDS, httponly=True, secure=secure)
    return response


def _with_headers(send: Send, request: HTTPConnection) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["X-Frame-Options"] = "SAMEORIGIN"
            headers["Referrer-Policy"] = "same-origin"  # A comparison's address holds its sentences.
            if BROWSER_COOKIE not in request.cookies and headers.get("content-type", "").startswith("text/html"):
                attributes = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                headers.append("Set-Cookie", f"{BROWSER_COOKIE}={secrets.token_hex(16)}; {attributes}")
        await send(message)

    return sending


def _until_revoked(receive: Receive, send: Send, key: str) -> Receive:
    """A websocket's messages for as long as its key is good. `users remove` runs in another process, so we must ask."""

    async def revoked() -> bool:
        with suppress(UnavailableError):  # While the database is away, the tab stays open and can do nothing.
            return await run_in_threadpool(_user, key) is None
        return False

    async def receiving() -> Message:
        next_message = asyncio.ensure_future(receive())
        try:
            while True:
                await asyncio.wait([next_message], timeout=RECHECK_SECONDS)
                if next_message.done() and next_message.result()["type"] != "websocket.receive":
                    return next_message.result()
                if await revoked():
                    await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                    return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
                if next_message.done():
                    return next_message.result()
        finally:
            next_message.cancel()

    return receiving
