"""The workspace that the library's functions share."""

from __future__ import annotations

import os
from functools import lru_cache

from paraphrase import api
from paraphrase.core.settings import Settings


def workspace() -> api.workspace.Workspace:
    """The one for the PARAPHRASE_* variables as they are now."""
    return _workspace_for(Settings(), os.getpid())


@lru_cache(1)
def _workspace_for(settings: Settings, process: int) -> api.workspace.Workspace:
    """A forked process gets its own, since database connections cannot be shared."""
    return api.workspace.Workspace(settings)
