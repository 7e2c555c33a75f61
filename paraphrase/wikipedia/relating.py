"""Choose the count source and relate names with it, waiting or not."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from paraphrase.catalogue import DUMPS
from paraphrase.core.jobs import Jobs
from paraphrase.core.messages import explain
from paraphrase.core.progress import Progress, silent
from paraphrase.core.settings import Settings
from paraphrase.errors import UnavailableError
from paraphrase.resources import Failures, Resources
from paraphrase.wikipedia.index import LocalIndex, build_index
from paraphrase.wikipedia.names import as_searched
from paraphrase.wikipedia.source import BY_NAME, CountSource, Relatedness, by_name
from paraphrase.wikipedia.table import NameTable

if TYPE_CHECKING:
    from paraphrase.store import Store

RETRY_AFTER_SECONDS = 120
MAX_WAITING = 200

_CONTACT = "wikipedia contact"
_NAMES_ALONE = "wikipedia names alone"
_JOB = "wikipedia counts"

_built_in = cache(NameTable)


class Wikipedia:
    """A local index is the source once it is built; else the live API, once there is a contact; else our table."""

    def __init__(self, settings: Settings, store: Store, jobs: Jobs) -> None:
        self.index_path = settings.home / "wikipedia" / "index.sqlite"
        self._settings = settings
        self._store = store
        self._jobs = jobs
        self._waiting: deque[tuple[CountSource, str, str]] = deque(maxlen=MAX_WAITING)
        self._failures = Failures(RETRY_AFTER_SECONDS)

    @property
    def contact(self) -> str | None:
        """The operator's e-mail address or URL. The setting overrides the one saved in the app."""
        return self._settings.wiki_contact or self._store.preferences.get(_CONTACT)

    def save_contact(self, contact: str | None) -> None:
        """Turn live look-ups on, or with None off."""
        from paraphrase.wikipedia.live import checked_contact

        self._store.preferences.set(_CONTACT, None if contact is None else checked_contact(contact))
        self.retry()

    @property
    def names_alone(self) -> bool:
        """Whether counts are turned off, by the setting or in the app."""
        return not self._settings.wiki_counts or bool(self._store.preferences.get(_NAMES_ALONE))

    def save_names_alone(self, alone: bool) -> None:
        self._store.preferences.set(_NAMES_ALONE, alone)

    def build_index(self, dump: str, progress: Progress = silent) -> LocalIndex:
        """Index a dump, given by its name in the catalogue or by its path. It is the source from then on."""
        from paraphrase.wikipedia import dumps

        if dump in DUMPS:
            articles = dumps.fetch(dump, Resources(self.index_path.parent, self._settings.mirror), progress)
        else:
            articles = dumps.read(Path(dump).expanduser(), progress)
        with closing(articles):
            return build_index(self.index_path, articles, Path(dump).absolute().name)

    @property
    def source(self) -> CountSource | None:
        if self.names_alone:
            return None
        if self.index_path.exists():
            return LocalIndex.open(self.index_path)
        if not (contact := self.contact):
            return _built_in()
        from paraphrase.wikipedia.live import LiveWiki  # which imports requests

        return LiveWiki(self._settings.wiki_api, contact, self._store.counts)

    @property
    def source_name(self) -> str:
        """For signatures: "built-in:DUMP@DIGEST", "index:DUMP@DIGEST", "live:HOST" or "names"."""
        source = self.source
        return source.name if source else BY_NAME

    def relate(self, a: str, b: str, *, wait: bool = True) -> Relatedness:
        """The similarity of two names: 1 if they are for one thing, and otherwise by their counts.

        With `wait`, a failed look-up raises UnavailableError. Without, counts that need the network are fetched in the
        background and the answer is `provisional`: ask again once `busy` is false.
        """
        return self._relate(self.source, a, b, wait=wait)

    def relater(self, *, wait: bool = True) -> Callable[[str, str], Relatedness]:
        """`relate` for many pairs: the source is chosen once, since that reads the database."""
        return partial(self._relate, self.source, wait=wait)

    def _relate(self, source: CountSource | None, a: str, b: str, *, wait: bool) -> Relatedness:
        spelt = by_name(a, b, source.name if source else BY_NAME)
        if spelt.similarity or source is None:
            return spelt
        searched = as_searched(a), as_searched(b)
        counts = source.counts(*searched) if wait else source.known(*searched)
        if counts is None:
            if failure := self._failures.recent(_JOB):
                return replace(spelt, basis="failed", error=explain(failure))
            self._waiting.append((source, *searched))
            self._jobs.start(_JOB, self._fetch_waiting, again=True)
            return replace(spelt, basis="pending")
        if not (counts.a and counts.b):
            return replace(spelt, basis="no articles", counts=counts)
        return Relatedness(a, b, counts.similarity, "counts", source.name, counts, counts.distance, counts.are_few)

    @property
    def busy(self) -> bool:
        """Whether counts are being fetched in the background."""
        job = self._jobs.get(_JOB)
        return job is not None and job.state == "running"

    def retry(self) -> None:
        """Forget a failed look-up, so that the next one is tried at once."""
        self._failures.forget()

    def _fetch_waiting(self, progress: Progress) -> None:
        with self._failures.attempt(_JOB):
            try:
                while self._waiting:
                    progress("Counting articles")
                    source, a, b = self._waiting.popleft()
                    source.counts(a, b)
            except Exception as error:  # Whatever it is, a page that waits must be told, or it would ask for ever.
                self._waiting.clear()
                raise UnavailableError(explain(error)) from error
