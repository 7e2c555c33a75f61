"""List and fetch the corpora, CatVar and the base models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from paraphrase.api.workspace import Workspace
from paraphrase.catalogue import COMPARE_MODELS, HUB_MODELS, RESOURCES
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError
from paraphrase.resources import cached_model, model_folder

MODELS = "models"


@dataclass(frozen=True)
class Download:
    name: str  # to fetch it by; the models that Compare needs share one
    title: str
    bytes: int
    licence: str
    present: bool
    credit: str = ""


def listed(workspace: Workspace) -> list[Download]:
    has = workspace.resources.has
    files = [Download(name, r.title, r.size, r.licence, has(name), r.credit) for name, r in RESOURCES.items()]
    return files + [
        Download(MODELS if model in COMPARE_MODELS else name, name, model.size, model.licence, bool(cached_model(name)))
        for name, model in HUB_MODELS.items()
    ]


def fetch(workspace: Workspace, names: Sequence[str] = (), progress: Progress = silent) -> list[Download]:
    """Fetch now what would otherwise be fetched on first use. By default: everything."""
    downloads = listed(workspace)
    known = dict.fromkeys(download.name for download in downloads)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no download named {unknown[0]!r}. Choose from {', '.join(known)}.")
    wanted = [download for download in downloads if download.name in (names or known)]
    for download in wanted:
        if download.name in RESOURCES:
            workspace.resources.fetch(download.name, progress, retry=True)
        else:
            progress(f"Fetching {download.title}")
            model_folder(download.title)
    return [replace(download, present=True) for download in wanted]
