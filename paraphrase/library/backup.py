"""Save and restore all stored work."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from paraphrase.library.current import workspace

if TYPE_CHECKING:
    from paraphrase.services.backup import Backup, Restored


def backup(file: str | PathLike[str]) -> Backup:
    """Save the database and the trained models as one zip file, and say how much it holds. The app may be running."""
    from paraphrase.services import backup as service

    return service.back_up(workspace(), Path(file))


def restore(file: str | PathLike[str]) -> Restored:
    """Replace the database and the trained models by a backup's.

    The result's `replaced` is a backup of what was there, and `users_from_backup` names those whose old links work
    again, of whom some may have been removed since.
    """
    from paraphrase.services import backup as service

    return service.restore(workspace(), Path(file))
