"""Counts from a MediaWiki's search API, each asked for once and then kept in the store."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from paraphrase.errors import InputError
from paraphrase.wikipedia.nwd import Counts

if TYPE_CHECKING:
    from paraphrase.store import values

MAX_NAME_CHARACTERS = 147  # Two quoted names must fit the API's 300.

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
        from paraphrase.wikipedia.api import Api

        with _ONE_AT_A_TIME:
            count = self._cache.get(self.name, query)
            if count is None:
                api = Api(self._api, checked_contact(self._contact))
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
