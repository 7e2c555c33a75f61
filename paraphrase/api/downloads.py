"""List and fetch the corpora, CatVar and the base models."""

from dataclasses import dataclass, replace

from paraphrase.api.workspace import current_workspace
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


def downloads() -> list[Download]:
    """Every download, with its size, its licence and whether it is here."""
    has = current_workspace().resources.has
    files = [Download(name, r.title, r.size, r.licence, has(name), r.credit) for name, r in RESOURCES.items()]
    return files + [
        Download(MODELS if model in COMPARE_MODELS else name, name, model.size, model.licence, bool(cached_model(name)))
        for name, model in HUB_MODELS.items()
    ]


def fetch(*names: str, progress: Progress = silent) -> list[Download]:
    """Download now what would otherwise be downloaded on first use: these of `downloads()`, or all of them."""
    listed = downloads()
    known = dict.fromkeys(download.name for download in listed)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no download named {unknown[0]!r}. Choose from {', '.join(known)}.")
    wanted = [download for download in listed if download.name in (names or known)]
    for download in wanted:
        if download.name in RESOURCES:
            current_workspace().resources.fetch(download.name, progress, retry=True)
        else:
            progress(f"Fetching {download.title}")
            model_folder(download.title)
    return [replace(download, present=True) for download in wanted]
