"""Save and restore all stored work."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from paraphrase import api
from paraphrase.library.current import workspace


def backup(file: str | PathLike[str]) -> api.backup.Backup:
    """Save the database and the trained models as one zip file, and say how much it holds. The app may be running."""
    return api.backup.back_up(workspace(), Path(file))


def restore(file: str | PathLike[str]) -> api.backup.Restored:
    """Replace the database and the trained models by a backup's.

    The result's `replaced` is a backup of what was there, and `users_from_backup` names those whose old links work
    again, of whom some may have been removed since.
    """
    return api.backup.restore(workspace(), Path(file))
