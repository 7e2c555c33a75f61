"""The one guard. Every page, deep link, websocket, upload, download and API call passes through it."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from paraphrase.api import users
from paraphrase.api.users import BROWSER_COOKIE, KEY_COOKIE, Credentials
from paraphrase.api.workspace import Workspace
from paraphrase.core.address import Address, is_loopback
from paraphrase.errors import UnavailableError
from paraphrase.http import notices
from paraphrase.http.notices import Notice, is_for_api

RECHECK_SECONDS = 3
COOKIE_SECONDS = 365 * 24 * 3600

_HEALTH = "/_stcore/health"
_UPLOAD_OR_DOWNLOAD = re.compile(r"/_stcore/upload_file/|(?<!/static)/media/")  # /static/media/ holds the fonts
_REFUSED = 1008  # a websocket's code for a policy violation


@dataclass(frozen=True)
class Guard:
    """ASGI middleware. What it lets through has `request.user`, which is None where nobody signs in."""

    app: ASGIApp
    workspace: Callable[[], Workspace]
    address: Callable[[], Address]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        scope["user"] = None
        request = HTTPConnection(scope)
        if answer := await self._own_answer(request):
            response = answer.response(request) if isinstance(answer, Notice) else answer
            return await (response if scope["type"] == "http" else WebSocketClose(_REFUSED))(scope, receive, send)
        # Streamlit looks up this machine's public address when it doubts an origin, and this one is already checked.
        del MutableHeaders(scope=scope)["origin"]
        if scope["type"] == "http":
            send = _with_headers(send, request)
        elif request.user:
            receive = self._while_signed_in(request, receive, send)
        return await self.app(scope, receive, send)

    async def _own_answer(self, request: HTTPConnection) -> Notice | Response | None:
        """The guard's answer to a request, or None to let it through."""
        address = self.address()
        if refusal := _foreign(request, address):
            return refusal
        if request.scope["path"] == _HEALTH:
            return None
        if not address.needs_sign_in:
            return RedirectResponse("/", 303) if _is_link(request) else None
        try:
            return await run_in_threadpool(self._sign_in if _is_link(request) else self._admit, request)
        except UnavailableError:
            return notices.NO_DATABASE

    def _admit(self, request: HTTPConnection) -> Notice | Response | None:
        path = request.scope["path"]
        if path == "/sign-out":
            return self._sign_out(request)
        credentials = Credentials.from_cookies(request.cookies)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if is_for_api(request) and scheme.lower() == "bearer":
            credentials = Credentials(token.strip())
        user = request.scope["user"] = users.signed_in(self.workspace(), credentials)
        if user is None and notices.is_from_a_program(request):
            return notices.NO_KEY
        if user is None:
            return notices.DEAD_LINK if credentials.key else notices.NO_LINK
        if path == "/signed-in":
            return JSONResponse(user._asdict(), headers={"Cache-Control": "no-store"})
        return notices.OWNERS_ONLY if user.role != "owner" and _UPLOAD_OR_DOWNLOAD.search(path) else None

    def _sign_in(self, request: HTTPConnection) -> Notice | Response:
        """Move the key from the address bar, where it would be shared by accident, to a cookie hidden from scripts."""
        key, former = request.query_params["key"], Credentials.from_cookies(request.cookies)
        if not (user := users.signed_in(self.workspace(), Credentials(key))):
            return notices.DEAD_LINK
        browser = former.browser
        if key != former.key or not (browser and users.signed_in(self.workspace(), former)):
            users.sign_out(self.workspace(), former)
            browser = users.new_browser_id()
        response = RedirectResponse("/" if user.role == "owner" else "/label", 303, {"Cache-Control": "no-store"})
        secure = (self.address().public_url or request.url.scheme).startswith("https")
        for name, value in (KEY_COOKIE, key), (BROWSER_COOKIE, browser):
            response.set_cookie(name, value, COOKIE_SECONDS, httponly=True, secure=secure)
        return response

    def _sign_out(self, request: HTTPConnection) -> Response:
        with suppress(UnavailableError):  # The cookie goes even so, and open tabs notice that.
            users.sign_out(self.workspace(), Credentials.from_cookies(request.cookies))
        response = notices.SIGNED_OUT.response(request)
        response.delete_cookie(KEY_COOKIE)
        response.delete_cookie(BROWSER_COOKIE)
        return response

    def _while_signed_in(self, request: HTTPConnection, receive: Receive, send: Send) -> Receive:
        """A websocket's messages until its user changes. That may happen in another process, so we must ask."""
        credentials = Credentials.from_cookies(request.cookies)

        def changed() -> bool:
            with suppress(UnavailableError):  # While the database is away, the tab stays open and can do nothing.
                return bool(users.signed_in(self.workspace(), credentials) != request.user)
            return False

        async def receiving() -> Message:
            next_message = asyncio.ensure_future(receive())
            try:
                while True:
                    await asyncio.wait([next_message], timeout=RECHECK_SECONDS)
                    arrived = next_message.done()  # one that arrives during the check waits for the next check
                    if arrived and next_message.result()["type"] != "websocket.receive":
                        return next_message.result()
                    if await run_in_threadpool(changed):
                        await send({"type": "websocket.close", "code": _REFUSED})
                        return {"type": "websocket.disconnect", "code": _REFUSED}
                    if arrived:
                        return next_message.result()
            finally:
                next_message.cancel()

        return receiving


def _is_link(request: HTTPConnection) -> bool:
    return "key" in request.query_params and not is_for_api(request)


def _foreign(request: HTTPConnection, address: Address) -> Notice | None:
    host = request.headers.get("host", "").lower()
    local_address = (request.scope.get("server") or ("",))[0]
    proxied = "x-forwarded-for" in request.headers or "forwarded" in request.headers
    if not address.needs_sign_in and (proxied or not is_loopback(local_address)):
        return notices.WRONG_ADDRESS  # Someone has opened the app to other machines without its knowing.
    try:
        hostname = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return notices.WRONG_ADDRESS
    if not address.answers_to(hostname, local_address):
        return notices.WRONG_ADDRESS
    own_origins = (None, f"{request.scope['scheme'].replace('ws', 'http')}://{host}", address.public_url)
    return None if request.headers.get("origin") in own_origins else notices.OTHER_SITE


def _with_headers(send: Send, request: HTTPConnection) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["X-Frame-Options"] = "SAMEORIGIN"
            headers["Referrer-Policy"] = "same-origin"  # A comparison's address holds its sentences.
            is_page = headers.get("content-type", "").startswith("text/html")
            if is_page and request.user:
                headers["Cache-Control"] = "no-store"  # or Back, after signing out, shows a page that cannot connect
            if is_page and BROWSER_COOKIE not in request.cookies:
                attributes = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                headers.append("Set-Cookie", f"{BROWSER_COOKIE}={users.new_browser_id()}; {attributes}")
        await send(message)

    return sending
