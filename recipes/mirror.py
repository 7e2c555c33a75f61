"""Data that has no download, and so is read from the mirror."""

from pathlib import Path

from paraphrase.core.settings import Settings
from paraphrase.errors import UnavailableError


def mirrored(path: str) -> Path:
    mirror = Settings().mirror
    if not mirror or not (mirror / path).exists():
        raise UnavailableError(f"This needs {path} in the folder that PARAPHRASE_MIRROR names. See recipes/README.md.")
    return mirror / path
