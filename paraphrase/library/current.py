"""The workspace that the library's functions share."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paraphrase.core.settings import Settings
    from paraphrase.services.workspace import Workspace


def workspace() -> Workspace:
    """The one for the PARAPHRASE_* variables as they are now."""
    from paraphrase.core.settings import Settings

    return _workspace_for(Settings(), os.getpid())


@lru_cache(1)
def _workspace_for(settings: Settings, process: int) -> Workspace:
    """A forked process gets its own, since database connections cannot be shared."""
    from paraphrase.services.workspace import Workspace

    return Workspace(settings)
