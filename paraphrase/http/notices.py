"""What the guard answers in place of the app: a page to a browser, and JSON to a program."""

from pathlib import Path
from string import Template
from typing import NamedTuple

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response

from paraphrase.http import API_PATH

_PAGE = Template((Path(__file__).parent / "notice.html").read_text(encoding="utf-8"))


class Notice(NamedTuple):
    """Its words are ours alone, and go into the page as they are."""

    status: int
    title: str
    remedy: str

    def response(self, request: HTTPConnection) -> Response:
        headers = {"Cache-Control": "no-store"} | ({"WWW-Authenticate": "Bearer"} if self.status == 401 else {})
        if is_from_a_program(request):
            return JSONResponse({"detail": f"{self.title}. {self.remedy}"}, self.status, headers)
        return HTMLResponse(_PAGE.substitute(title=self.title, remedy=self.remedy), self.status, headers)


def is_for_api(request: HTTPConnection) -> bool:
    return bool(request.scope["path"].startswith(f"{API_PATH}/"))


def is_from_a_program(request: HTTPConnection) -> bool:
    return is_for_api(request) and "text/html" not in request.headers.get("accept", "")


SIGNED_OUT = Notice(200, "You are signed out", "Open your personal link to sign in again.")
NO_LINK = Notice(401, "Open your personal link to sign in", "If you have none, ask whoever runs this app for one.")
DEAD_LINK = Notice(
    401,
    "Your link no longer works",
    "It was replaced, or your access was removed. The labels that you saved are kept. "
    "Ask whoever runs this app for a new link.",
)
NO_KEY = Notice(
    401,
    "The key is missing or no longer works",
    "Send the header `Authorization: Bearer KEY`, where KEY is what follows ?key= in your personal link.",
)
OWNERS_ONLY = Notice(403, "Only owners upload and download", "Ask an owner for the file.")
WRONG_ADDRESS = Notice(
    403,
    "The app does not answer at this address",
    "If it should, its operator can set PARAPHRASE_PUBLIC_URL to this address.",
)
OTHER_SITE = Notice(
    403,
    "The app takes no requests from another site's pages",
    "Call it from a server. If this is the app's own address, its operator can set PARAPHRASE_PUBLIC_URL to it.",
)
NO_DATABASE = Notice(503, "The database is out of reach", "Try again in a moment, or tell whoever runs this app.")
