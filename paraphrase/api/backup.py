"""Save all stored work in one file, and bring it back."""

from dataclasses import dataclass
from pathlib import Path

from paraphrase.api.workspace import current_workspace
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError, Remedy
from paraphrase.files.replacing import check_not_live
from paraphrase.store import archive
from paraphrase.store import backup as saving
from paraphrase.store import restore as restoring

_CHECK_HOME = Remedy("check PARAPHRASE_HOME and PARAPHRASE_DATABASE_URL")
_ANOTHER_NAME = Remedy("choose another file name")


@dataclass(frozen=True)
class Backup:
    file: Path
    bytes: int
    pairs: int
    users: int
    models: int


@dataclass(frozen=True)
class Restored:
    file: Path
    replaced: Path  # a backup of what was there
    users_from_backup: tuple[str, ...]  # unknown here before, and able to sign in with their old links


def backup(file: str | Path, *, progress: Progress = silent) -> Backup:
    """Save the database and the trained models as one zip file, and say how much it holds. The app may be running."""
    workspace, file = current_workspace(), Path(file)
    store, home = workspace.store, workspace.settings.home
    check_not_live(file, home, store.database.path)
    if file.exists() and archive.MANIFEST not in archive.contents(file):
        raise InputError(f"{file} exists and is not a backup, so it was left alone.", _ANOTHER_NAME)
    models = len(archive.finished_models(home / archive.MODELS))
    # A mistyped home looks empty, so having nothing to save must never cost an earlier backup.
    if not (models or store.database.exists()):
        raise InputError(f"There is no database at {store.database}, so nothing was saved.", _CHECK_HOME)
    pairs = sum(store.projects.totals(project.name).pairs for project in store.projects.all())
    users = len(store.users.active())
    if file.exists() and not (pairs or users or models):
        cause = f"The database at {store.database} holds no pairs or users, so {file} was left alone."
        raise InputError(cause, _CHECK_HOME, _ANOTHER_NAME)
    if file.exists() and not models and archive.MODELS in archive.contents(file):
        cause = f"{file} holds trained models and {home} has none, so it was left alone."
        raise InputError(cause, _CHECK_HOME, _ANOTHER_NAME)
    saving.back_up(store.database.engine, home, file, progress)
    return Backup(file, file.stat().st_size, pairs, users, models)


def restore(file: str | Path, *, progress: Progress = silent) -> Restored:
    """Replace the database and the trained models by a backup's.

    The result's `replaced` is a backup of what was there, and `users_from_backup` names those whose old links work
    again, of whom some may have been removed since.
    """
    file = Path(file)
    if not file.is_file():
        raise InputError(f"There is no file at {file}.", Remedy("give a file that was written", command="backup"))
    store = current_workspace().store
    known = store.users.active() if store.database.exists() else []
    replaced = restoring.restore(store.database, file, progress)
    return Restored(file, replaced, tuple(user.name for user in store.users.active() if user not in known))
