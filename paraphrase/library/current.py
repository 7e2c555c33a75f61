"""The workspace that the library's functions share."""

from __future__ import annotations

import os
from functools import lru_cache

from paraphrase import services


def workspace() -> services.workspace.Workspace:
    """The one for the PARAPHRASE_* variables as they are now."""
    return _workspace_for(services.workspace.Settings(), os.getpid())


@lru_cache(1)
def _workspace_for(settings: services.workspace.Settings, process: int) -> services.workspace.Workspace:
    """A forked process gets its own, since database connections cannot be shared."""
    return services.workspace.Workspace(settings)
