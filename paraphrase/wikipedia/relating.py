"""Choose the count source and relate names with it, waiting or not."""

from __future__ import annotations

import time
from collections import deque
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paraphrase.catalogue import DUMPS
from paraphrase.core.jobs import Jobs
from paraphrase.core.progress import Progress, silent
from paraphrase.core.settings import Settings
from paraphrase.wikipedia.index import LocalIndex, build_index
from paraphrase.wikipedia.live import LiveWiki, checked_contact
from paraphrase.wikipedia.names import names_match, same_name
from paraphrase.wikipedia.source import BY_NAME, CountSource, Relatedness

if TYPE_CHECKING:
    from paraphrase.store import Store

RETRY_AFTER_SECONDS = 120
MAX_WAITING = 200

_CONTACT = "wikipedia contact"
_JOB = "wikipedia counts"


class Wikipedia:
    """A local index is the source once it is built; else the live API, once there is a contact; else there is none."""

    def __init__(self, settings: Settings, store: Store, jobs: Jobs) -> None:
        self.index_path = settings.home / "wikipedia" / "index.sqlite"
        self._settings = settings
        self._store = store
        self._jobs = jobs
        self._waiting: deque[tuple[CountSource, str, str]] = deque(maxlen=MAX_WAITING)
        self._last_asked = 0.0

    @property
    def contact(self) -> str | None:
        """The operator's e-mail address or URL. The setting overrides the one saved in the app."""
        return self._settings.wiki_contact or self._store.preferences.get(_CONTACT)

    def save_contact(self, contact: str | None) -> None:
        """Turn live look-ups on, or with None off."""
        self._store.preferences.set(_CONTACT, None if contact is None else checked_contact(contact))
        self.retry()

    def build_index(self, dump: str, progress: Progress = silent) -> LocalIndex:
        """Index a dump, given by its name in the catalogue or by its path. It is the source from then on."""
        from paraphrase.wikipedia import dumps

        if dump in DUMPS:
            articles = dumps.fetch(
                DUMPS[dump], self.index_path.with_name("part.parquet"), self._settings.mirror, progress
            )
        else:
            articles = dumps.read(Path(dump), progress)
        with closing(articles):
            return build_index(self.index_path, articles, Path(dump).absolute().name)

    @property
    def source(self) -> CountSource | None:
        if self.index_path.exists():
            return LocalIndex.open(self.index_path)
        contact = self.contact
        return LiveWiki(self._settings.wiki_api, contact, self._store.counts) if contact else None

    @property
    def source_name(self) -> str:
        """For signatures: "names", "live:HOST" or "index:DUMP@DIGEST"."""
        source = self.source
        return source.name if source else BY_NAME

    def relate(self, a: str, b: str, *, wait: bool = True) -> Relatedness:
        """The similarity of two names.

        With `wait`, a failed look-up raises UnavailableError. Without, counts that need the network are fetched in the
        background and the answer is `provisional`: ask again once `busy` is false.
        """
        source = self.source
        name = source.name if source else BY_NAME
        if same_name(a, b):
            return Relatedness(a, b, 1.0, "same name", name)
        by_name = partial(Relatedness, a, b, float(names_match(a, b)), source=name)
        if source is None:
            return by_name("no source")
        counts = source.counts(a, b) if wait else source.known(a, b)
        if counts is None:
            error = self._fetch_later(source, a, b)
            return by_name("failed" if error else "pending", error=error)
        if not (counts.a and counts.b):
            return by_name("no articles", counts=counts)
        return Relatedness(a, b, counts.similarity, "counts", name, counts)

    @property
    def busy(self) -> bool:
        """Whether counts are being fetched in the background."""
        job = self._jobs.get(_JOB)
        return job is not None and job.state == "running"

    def retry(self) -> None:
        """Forget a failed look-up, so that the next one is tried at once."""
        self._jobs.forget(_JOB)

    def _fetch_later(self, source: CountSource, a: str, b: str) -> str:
        """Queue a look-up, unless one failed a moment ago: then, why it did."""
        job = self._jobs.get(_JOB)
        if job and job.state == "failed" and time.monotonic() - self._last_asked < RETRY_AFTER_SECONDS:
            return job.error
        self._waiting.append((source, a, b))
        self._jobs.start(_JOB, self._fetch_waiting, again=True)
        return ""

    def _fetch_waiting(self, progress: Progress) -> None:
        try:
            while self._waiting:
                progress("Counting articles")
                source, a, b = self._waiting.popleft()
                source.counts(a, b)
        finally:
            self._waiting.clear()
            self._last_asked = time.monotonic()
