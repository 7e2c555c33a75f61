"""Fetch what the catalogue lists, once, and hand out local paths."""

import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paraphrase.catalogue import HUB_MODELS, RESOURCES, File, Resource
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError, UnavailableError

RETRY_AFTER_SECONDS = 600
_MODEL_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]


class Failures:
    """What has just been found out of reach, so that it is not sought again on every keystroke."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[float, str]] = {}

    @contextmanager
    def attempt(self, name: str, *, anyway: bool = False) -> Iterator[None]:
        """Repeat a recent failure instead of running the body."""
        failed_at, message = self._last.get(name, (0.0, ""))
        if message and not anyway and time.monotonic() - failed_at < RETRY_AFTER_SECONDS:
            raise UnavailableError(message)
        try:
            yield
        except UnavailableError as error:
            self._last[name] = time.monotonic(), str(error)
            raise

    def forget(self) -> None:
        self._last.clear()


class Resources:
    """The downloads folder. With a mirror, files are copied from there and the network is not used."""

    def __init__(self, folder: Path, mirror: Path | None = None) -> None:
        self._folder = folder
        self._mirror = mirror
        self._failures = Failures()

    def has(self, name: str) -> bool:
        """Whether `fetch(name)` needs no network."""
        places = [self._folder, self._mirror] if self._mirror else [self._folder]
        return all(any((place / file.path).is_file() for place in places) for file in _resource(name).files)

    def fetch(self, name: str, progress: Progress = silent, *, retry: bool = False) -> dict[str, Path]:
        """A resource's verified files by file name. A recent failure is repeated, not retried, unless `retry`."""
        resource, paths = _resource(name), {}
        with self._failures.attempt(name, anyway=retry or self.has(name)):
            for done, file in enumerate(resource.files):
                progress(f"Fetching {resource.title}", done, len(resource.files))
                try:
                    paths[Path(file.path).name] = self._retrieve(file)
                except (OSError, ValueError) as error:
                    advice = f"{self._advice(file, error)} `paraphrase data fetch {name}`"
                    raise UnavailableError(f"{resource.title} could not be fetched: {advice}.") from error
        return paths

    def _retrieve(self, file: File) -> Path:
        import pooch

        def copy(_url: str, destination: str, *_: Any) -> None:
            shutil.copyfile(Path(self._mirror or "") / file.path, destination)

        pooch.get_logger().setLevel(logging.WARNING)
        target = self._folder / file.path
        downloader = copy if self._mirror else pooch.HTTPDownloader(timeout=15)
        return Path(pooch.retrieve(file.url, file.sha256, target.name, target.parent, downloader=downloader))

    def _advice(self, file: File, error: Exception) -> str:
        from requests import RequestException

        if isinstance(error, RequestException):
            return "the download failed. Check the network, or set PARAPHRASE_MIRROR, then run"
        if isinstance(error, ValueError):
            return f"{file.path} does not match its checksum, so it is cut short or altered. Check its source, then run"
        if isinstance(error, FileNotFoundError) and self._mirror:
            return f"the mirror has no {file.path}. Add it, or unset PARAPHRASE_MIRROR, then run"
        return f"it could not be saved ({error}). Make room in the home folder, then run"


def _resource(name: str) -> Resource:
    if name not in RESOURCES:
        raise InputError(f"There is no download named {name!r}. Choose from {', '.join(RESOURCES)}.")
    return RESOURCES[name]


def cached_model(name: str) -> Path | None:
    """The folder of a model that is already on this machine. `name` is a hub name or a folder."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_absolute():
        return Path(name) if Path(name).is_dir() else None
    found = [try_to_load_from_cache(name, file, revision=_revision(name)) for file in _MODEL_FILES[:4]]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def model_folder(name: str) -> Path:
    """The folder of a hub model, downloaded on first use. After that the hub is never contacted."""
    from huggingface_hub import snapshot_download

    if folder := cached_model(name):
        return folder
    try:
        return Path(snapshot_download(name, revision=_revision(name), allow_patterns=_MODEL_FILES))
    except Exception as error:  # The hub's client raises its transport's errors as well as its own.
        raise UnavailableError(
            f"The model {name} could not be downloaded from huggingface.co ({type(error).__name__}). "
            "Check the network and free disk space, then run `paraphrase data fetch models`."
        ) from error


def _revision(name: str) -> str | None:
    return HUB_MODELS[name].revision if name in HUB_MODELS else None
