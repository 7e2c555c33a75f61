"""One polite request to a MediaWiki, retried while its failure may pass."""

import json
from time import monotonic, sleep
from typing import Any

import requests
import tenacity

from paraphrase.errors import Remedy, UnavailableError

ATTEMPTS = 4
TIMEOUT_SECONDS = 20
PAUSE_SECONDS = 5.0  # after a failure that names no pause of its own
LONGEST_PAUSE_SECONDS = 60
SECONDS_A_REQUEST = 60 / 200  # Wikimedia's allowance for one contact
MAXLAG = 5

_PASSING_ERRORS = ("maxlag", "ratelimited", "too-busy", "backend-error", "internal_api_error")
_PASSING_STATUSES = {429, 500, 502, 503, 504}
_PARTIAL = "cirrussearch-timed-out"


class _Passing(Exception):
    """A failure that is worth another try after `pause` seconds."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.pause = int(retry_after) if retry_after.isdecimal() else PAUSE_SECONDS


class Api:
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
                lambda error: isinstance(error, _Passing) and error.pause <= LONGEST_PAUSE_SECONDS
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
        except _Passing as error:
            raise _unavailable(str(error), "try again later") from error
        except requests.RequestException as error:
            raise _unavailable(f"it is out of reach ({type(error).__name__})", "check the network") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise _unavailable("its answer holds no count", "check that PARAPHRASE_WIKI_API is an api.php") from error
        return number

    def _query(self, parameters: dict[str, str]) -> Any:
        sleep(max(0.0, Api._next_at - monotonic()))
        Api._next_at = monotonic() + SECONDS_A_REQUEST
        common = {"action": "query", "format": "json", "formatversion": "2", "errorformat": "plaintext"}
        parameters = {**common, "maxlag": str(MAXLAG), **parameters}
        response = requests.get(self._url, parameters, headers=self._headers, timeout=TIMEOUT_SECONDS)
        retry_after = response.headers.get("Retry-After", "")
        if response.status_code in _PASSING_STATUSES:
            raise _Passing(f"it is busy or limiting requests (HTTP {response.status_code})", retry_after)
        if not response.ok:
            raise _unavailable(f"it answered HTTP {response.status_code}", "check PARAPHRASE_WIKI_API and the contact")
        return _complete(json.loads(response.content), retry_after)


def _complete(answer: Any, retry_after: str) -> Any:
    """The result inside an answer. MediaWiki reports failures and partial counts with HTTP 200."""
    for error in answer.get("errors", []):
        if any(code in error["code"] for code in _PASSING_ERRORS):
            raise _Passing(f"it is busy ({error['code']})", retry_after)
        raise _unavailable(f"it refused the search ({error['code']})", "check PARAPHRASE_WIKI_API")
    if any(warning["code"] == _PARTIAL for warning in answer.get("warnings", [])):
        raise _Passing("its search gave only a partial count")
    if answer["query"].get("searchinfo", {}).get("approximate_totalhits"):
        raise _unavailable("this wiki's search is set to estimate its totals", "turn live counts off")
    return answer["query"]


def _unavailable(cause: str, advice: str) -> UnavailableError:
    index = Remedy("build a local index", command="wiki index simple")
    return UnavailableError(f"Wikipedia gave no count: {cause}.", Remedy(advice), index)
