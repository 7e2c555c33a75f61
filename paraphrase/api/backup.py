"""Save all stored work in one file, and bring it back."""

from dataclasses import dataclass
from pathlib import Path

from paraphrase.api.users import check_port, link_with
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
    lists: int


@dataclass(frozen=True)
class Restored:
    file: Path
    replaced: Path  # a backup of what was there
    users_from_backup: tuple[str, ...]  # unknown here before; their old links do not work
    owner_links: dict[str, str]  # the new link of each owner among them, by name


def backup(file: str | Path, *, progress: Progress = silent) -> Backup:
    """Save the database, the trained models and the stored lists as one zip file. The app may be running."""
    workspace, file = current_workspace(), Path(file)
    store, home = workspace.store, workspace.settings.home
    check_not_live(file, home, store.database.path)
    if file.exists() and archive.MANIFEST not in archive.contents(file):
        raise InputError(f"{file} exists and is not a backup, so it was left alone.", _ANOTHER_NAME)
    models = len(archive.finished_models(home / archive.MODELS))
    lists = len(archive.stored_lists(home / archive.LISTS))
    # A mistyped home looks empty, so having nothing to save must never cost an earlier backup.
    if not (models or lists or store.database.exists()):
        raise InputError(f"There is no database at {store.database}, so nothing was saved.", _CHECK_HOME)
    pairs = sum(store.projects.totals(project.name).pairs for project in store.projects.all())
    users = len(store.users.active())
    if file.exists() and not (pairs or users or models or lists):
        cause = f"The database at {store.database} holds no pairs or users, so {file} was left alone."
        raise InputError(cause, _CHECK_HOME, _ANOTHER_NAME)
    held = archive.contents(file) if file.exists() else set()
    for folder, count, what in (archive.MODELS, models, "trained models"), (archive.LISTS, lists, "stored lists"):
        if folder in held and not count:
            cause = f"{file} holds {what} and {home} has none, so it was left alone."
            raise InputError(cause, _CHECK_HOME, _ANOTHER_NAME)
    saving.back_up(store.database.engine, home, file, progress)
    return Backup(file, file.stat().st_size, pairs, users, models, lists)


def restore(file: str | Path, *, port: int = 8501, progress: Progress = silent) -> Restored:
    """Replace the database, the trained models and the stored lists by a backup's.

    The result's `replaced` is a backup of what was there. `users_from_backup` names those who were unknown here and
    need new links, and `owner_links` has those of the owners among them.

    Args:
        port: The app's port, for the owners' new links.
    """
    file = Path(file)
    check_port(port)
    if not file.is_file():
        raise InputError(f"There is no file at {file}.", Remedy("give a file that was written", command="backup"))
    replaced, keys = restoring.restore(current_workspace().store.database, file, progress)
    links = {user.name: link_with(key, port) for user, key in keys.items() if user.role == "owner"}
    return Restored(file, replaced, tuple(user.name for user in keys), links)
