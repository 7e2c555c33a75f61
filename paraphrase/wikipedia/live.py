"""Counts from a MediaWiki's search API, each asked for once and then kept in the store."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import requests
import tenacity

from paraphrase.errors import InputError, Remedy, UnavailableError
from paraphrase.wikipedia.nwd import Counts

if TYPE_CHECKING:
    from paraphrase.store import values

ATTEMPTS = 4
TIMEOUT_SECONDS = 20
PAUSE_SECONDS = 5.0  # after a failure that names no pause of its own
LONGEST_PAUSE_SECONDS = 60
SECONDS_A_REQUEST = 60 / 200  # Wikimedia's allowance for one contact
MAXLAG = 5
MAX_NAME_CHARACTERS = 147  # Two quoted names must fit the API's 300.

_TEMPORARY_ERRORS = ("maxlag", "ratelimited", "too-busy", "backend-error", "internal_api_error")
_TEMPORARY_STATUSES = {429, 500, 502, 503, 504}
_PARTIAL = "cirrussearch-timed-out"
_ALL_ARTICLES = "*"  # No name's query can be this.
_ONE_AT_A_TIME = threading.Lock()  # Wikimedia's rule. Held through pauses too, which are meant for every thread.


def checked_contact(contact: str) -> str:
    contact = contact.strip()
    if not (re.fullmatch(r"[!-~]{1,200}", contact) and re.fullmatch(r".+@.+\..+|https?://.+", contact)):
        raise InputError(
            "The Wikipedia contact is not an e-mail address or a URL. Give your own, such as you@example.org."
        )
    return contact


class LiveWiki:
    def __init__(self, api: str, contact: str, cache: values.CountCache) -> None:
        address = urlsplit(api)
        self.name = f"live:{address.netloc.rpartition('@')[2]}{re.sub(r'(/w)?/api.php$', '', address.path)}"
        self._api = api
        self._contact = contact
        self._cache = cache

    def counts(self, a: str, b: str) -> Counts:
        counts = self.known(a, b) or _gather(a, b, self._fetch)
        assert counts is not None
        return counts

    def known(self, a: str, b: str) -> Counts | None:
        return _gather(a, b, lambda query: self._cache.get(self.name, query))

    def _fetch(self, query: str) -> int:
        with _ONE_AT_A_TIME:
            count = self._cache.get(self.name, query)
            if count is None:
                api = MediaWiki(self._api, checked_contact(self._contact))
                count = api.articles() if query == _ALL_ARTICLES else api.hits(query)
                self._cache.put(self.name, query, count)
        return count


def _gather(a: str, b: str, count: Callable[[str], int | None]) -> Counts | None:
    phrases = _phrase(a), _phrase(b)
    articles = count(_ALL_ARTICLES)
    first, second = (count(phrase) if phrase else 0 for phrase in phrases)
    both = count(" ".join(sorted(set(phrases)))) if first and second else 0
    if articles is None or first is None or second is None or both is None:
        return None
    return Counts(first, second, both, articles).clamped()


def _phrase(name: str) -> str:
    """A name as an exact phrase, without the search syntax's own characters. Empty if it cannot be searched for."""
    words = " ".join(re.sub(r'["“”\\*?~]', " ", name).lower().split())
    return f'"{words}"' if re.search(r"[^\W_]", words) and len(words) <= MAX_NAME_CHARACTERS else ""


class _TemporaryError(Exception):
    """A failure that is worth another try after `pause` seconds."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.pause = int(retry_after) if retry_after.isdecimal() else PAUSE_SECONDS


class MediaWiki:
    """Sends one polite request at a time, and repeats it while its failure may be temporary."""

    _next_at = 0.0  # The rate limit is the whole process's.

    def __init__(self, url: str, contact: str) -> None:
        self._url = url
        self._headers = {"User-Agent": f"paraphrase-workbench/0.1 ({contact}) requests/{requests.__version__}"}

    def articles(self) -> int:
        return self._number(("statistics", "articles"), meta="siteinfo", siprop="statistics")

    def hits(self, query: str) -> int:
        options = {"srwhat": "text", "srnamespace": "0", "srinfo": "totalhits", "srlimit": "1", "srprop": ""}
        return self._number(("searchinfo", "totalhits"), list="search", srsearch=query, **options)

    def _number(self, place: tuple[str, str], **parameters: str) -> int:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, _TemporaryError) and error.pause <= LONGEST_PAUSE_SECONDS
            ),
            wait=lambda state: getattr(state.outcome and state.outcome.exception(), "pause", 0),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            sleep=sleep,
            reraise=True,
        )
        try:
            number = retrying(self._query, parameters)[place[0]][place[1]]
            if type(number) is not int or number < 0:
                raise ValueError(number)
        except _TemporaryError as error:
            raise _unavailable(str(error), "try again later") from error
        except requests.RequestException as error:
            raise _unavailable(f"it is out of reach ({type(error).__name__})", "check the network") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise _unavailable("its answer holds no count", "check that PARAPHRASE_WIKI_API is an api.php") from error
        return number

    def _query(self, parameters: dict[str, str]) -> Any:
        sleep(max(0.0, MediaWiki._next_at - monotonic()))
        MediaWiki._next_at = monotonic() + SECONDS_A_REQUEST
        common = {"action": "query", "format": "json", "formatversion": "2", "errorformat": "plaintext"}
        parameters = {**common, "maxlag": str(MAXLAG), **parameters}
        response = requests.get(self._url, parameters, headers=self._headers, timeout=TIMEOUT_SECONDS)
        retry_after = response.headers.get("Retry-After", "")
        if response.status_code in _TEMPORARY_STATUSES:
            raise _TemporaryError(f"it is busy or limiting requests (HTTP {response.status_code})", retry_after)
        if not response.ok:
            raise _unavailable(f"it answered HTTP {response.status_code}", "check PARAPHRASE_WIKI_API and the contact")
        return _complete(json.loads(response.content), retry_after)


def _complete(answer: Any, retry_after: str) -> Any:
    """The result inside an answer. MediaWiki reports failures and partial counts with HTTP 200."""
    for error in answer.get("errors", []):
        if any(code in error["code"] for code in _TEMPORARY_ERRORS):
            raise _TemporaryError(f"it is busy ({error['code']})", retry_after)
        raise _unavailable(f"it refused the search ({error['code']})", "check PARAPHRASE_WIKI_API")
    if any(warning["code"] == _PARTIAL for warning in answer.get("warnings", [])):
        raise _TemporaryError("its search gave only a partial count")
    if answer["query"].get("searchinfo", {}).get("approximate_totalhits"):
        raise _unavailable("this wiki's search is set to estimate its totals", "turn live counts off")
    return answer["query"]


def _unavailable(cause: str, advice: str) -> UnavailableError:
    index = Remedy("build a local index", command="wiki index simple")
    return UnavailableError(f"Wikipedia gave no count: {cause}.", Remedy(advice), index)
