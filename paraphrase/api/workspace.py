"""Wires the parts together from settings. Each part is imported and built when it is first used."""

from __future__ import annotations

import os
import platform
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from paraphrase.core.jobs import Jobs
from paraphrase.core.lazy import once
from paraphrase.core.settings import Settings
from paraphrase.errors import InputError, Remedy
from paraphrase.files.replacing import check_not_live, check_writable, is_same_file
from paraphrase.resources import Resources

if TYPE_CHECKING:
    from paraphrase.cache import Cache
    from paraphrase.comparison.comparer import Comparer
    from paraphrase.evaluation.predictions import Predictions
    from paraphrase.scorers.models import Models
    from paraphrase.scorers.registry import Scorers
    from paraphrase.store import Store
    from paraphrase.text.analyser import Analyser
    from paraphrase.text.embeddings import Embedder
    from paraphrase.training.runs import Runs
    from paraphrase.training.trainer import Trainer
    from paraphrase.wikipedia.relating import Wikipedia


class Workspace:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.resources = Resources(self.settings.home / "downloads", self.settings.mirror)
        self.jobs = Jobs()

    @once
    def store(self) -> Store:
        from paraphrase.store import Store

        return Store(self.settings)

    @once
    def cache(self) -> Cache:
        from paraphrase.cache import Cache

        # With PostgreSQL several machines may share the home folder, and they cannot share a SQLite file.
        is_shared = (self.settings.database_url or "").startswith("postgres")
        return Cache(self.settings.home / (f"cache-{platform.node()}" if is_shared else "cache"))

    @once
    def analyser(self) -> Analyser:
        from paraphrase.text.analyser import Analyser

        return Analyser(self.resources)

    @once
    def embedder(self) -> Embedder:
        from paraphrase.text.embeddings import Embedder

        return Embedder()

    @once
    def wikipedia(self) -> Wikipedia:
        from paraphrase.wikipedia.relating import Wikipedia

        return Wikipedia(self.settings, self.store, self.jobs)

    @once
    def models(self) -> Models:
        from paraphrase.scorers.models import Models

        return Models(self.settings.home / "models", self.store)

    @once
    def scorers(self) -> Scorers:
        from paraphrase.scorers.registry import Scorers

        return Scorers(self.models, self.store, self.analyser, self.embedder, self.wikipedia, self.settings.precision)

    @once
    def predictions(self) -> Predictions:
        from paraphrase.evaluation.predictions import Predictions

        return Predictions(self.cache)

    @once
    def comparer(self) -> Comparer:
        from paraphrase.comparison.comparer import Comparer

        return Comparer(self.scorers, self.analyser, self.embedder, self.wikipedia)

    @once
    def runs(self) -> Runs:
        from paraphrase.training.runs import Runs

        return Runs(self.models.folder / ".run")

    @once
    def trainer(self) -> Trainer:
        from paraphrase.training.trainer import Trainer

        return Trainer(self.models, self.scorers, self.predictions, self.resources, self.analyser, self.embedder)

    def check_output(self, path: Path, *sources: Path) -> None:
        """Before the work, refuse a place that its result could not or should not be written to."""
        if any(is_same_file(path, source) for source in sources):
            raise InputError(f"{path} is a file being read.", Remedy("give the output another name"))
        check_writable(path)
        check_not_live(path, self.settings.home, self.store.database.path)


def current_workspace() -> Workspace:
    """The one that every face in this process shares, for the PARAPHRASE_* variables as they are now."""
    return _workspace_for(Settings(), os.getpid())


@cached(LRUCache(1), lock=threading.Lock())
def _workspace_for(settings: Settings, process: int) -> Workspace:
    """A forked process gets its own, since database connections cannot be shared."""
    return Workspace(settings)


def _limit_torch() -> None:
    """OpenMP's threads do not survive a fork, and a child that used torch on several would wait for them."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_limit_torch)
