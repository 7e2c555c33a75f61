"""The workspace that the library's functions share."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paraphrase.core.settings import Settings
    from paraphrase.services.workspace import Workspace


def workspace() -> Workspace:
    """The one for the PARAPHRASE_* variables as they are now."""
    from paraphrase.core.settings import Settings

    return _workspace_for(Settings())


@lru_cache(1)
def _workspace_for(settings: Settings) -> Workspace:
    from paraphrase.services.workspace import Workspace

    return Workspace(settings)
