"""Fetch what the catalogue lists, once, and hand out local paths."""

import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cachetools import TTLCache

from paraphrase.catalogue import COMPARE_MODELS, HUB_MODELS, RESOURCES, File, Resource
from paraphrase.core.messages import is_disk_full
from paraphrase.core.progress import Progress, silent
from paraphrase.errors import InputError, Remedy, UnavailableError

RETRY_AFTER_SECONDS = 600
_PINNED_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]
_ANY_MODELS_FILES = ["*.json", "model*.safetensors", "vocab.txt", "merges.txt", "*.model"]  # no code and no pickle


class Failures:
    """What has just been found out of reach, so that it is not sought again on every keystroke."""

    def __init__(self, seconds: float = RETRY_AFTER_SECONDS) -> None:
        self._recent: TTLCache[str, UnavailableError] = TTLCache(maxsize=100, ttl=seconds)
        self._lock = threading.Lock()

    def recent(self, name: str) -> UnavailableError | None:
        with self._lock:
            return self._recent.get(name)

    @contextmanager
    def attempt(self, name: str, *, anyway: bool = False) -> Iterator[None]:
        """Repeat a recent failure instead of running the body."""
        if not anyway and (failure := self.recent(name)):
            raise UnavailableError(failure.cause, *failure.remedies)
        try:
            yield
        except UnavailableError as error:
            with self._lock:
                self._recent[name] = error
            raise

    def forget(self) -> None:
        with self._lock:
            self._recent.clear()


@dataclass
class _DownloadProgress:
    """Our progress in the shape of tqdm's, which is what pooch reports to."""

    progress: Progress
    note: str
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        self.progress(self.note, self.done, self.total)

    def reset(self) -> None:
        self.done = 0

    close = reset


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
        resource = _resource(name)
        with self._failures.attempt(name, anyway=retry or self.has(name)):
            paths = [self.retrieve(file, resource.title, f"data fetch {name}", progress) for file in resource.files]
        return {path.name: path for path in paths}

    def retrieve(self, file: File, title: str, command: str, progress: Progress) -> Path:
        """One file, fetched unless it is here and whole. `command` is the one that tries again."""
        import pooch

        def copy(_url: str, destination: str, *_: Any) -> None:
            shutil.copyfile(Path(self._mirror or "") / file.path, destination)

        pooch.get_logger().setLevel(logging.WARNING)
        progress(note := f"Fetching {title}")
        download = pooch.HTTPDownloader(_DownloadProgress(progress, note), chunk_size=2**16, timeout=15)
        target, downloader = self._folder / file.path, copy if self._mirror else download
        try:
            return Path(pooch.retrieve(file.url, file.sha256 or None, target.name, target.parent, None, downloader))
        except (OSError, ValueError) as error:
            cause, advice = self._diagnosis(file, error)
            remedy = Remedy(f"{advice}, then try again", command=command)
            raise UnavailableError(f"{title} could not be fetched: {cause}.", remedy) from error

    def _diagnosis(self, file: File, error: Exception) -> tuple[str, str]:
        from requests import RequestException

        if isinstance(error, RequestException):
            return "the download failed", "check the network or set PARAPHRASE_MIRROR"
        if isinstance(error, ValueError):
            return f"{file.path} does not match its checksum, so it is cut short or altered", "check its source"
        if isinstance(error, FileNotFoundError) and self._mirror:
            return f"the mirror has no {file.path}", "add it or unset PARAPHRASE_MIRROR"
        if is_disk_full(error):
            return "the disk is full", "free some space"
        return f"it could not be saved ({getattr(error, 'strerror', error)})", "check the home folder's permissions"


def _resource(name: str) -> Resource:
    if name not in RESOURCES:
        raise InputError(f"There is no download named {name!r}. Choose from {', '.join(RESOURCES)}.")
    return RESOURCES[name]


def cached_model(name: str, revision: str | None = None) -> Path | None:
    """The folder of a model that is already on this machine. `name` is a hub name or a folder."""
    from huggingface_hub import constants

    if name in HUB_MODELS:  # found without the hub's client, which is slow to import
        folder = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}/snapshots", HUB_MODELS[name].revision)
        return folder if all((folder / file).is_file() for file in _PINNED_FILES[:4]) else None
    if Path(name).is_dir():
        return Path(name)

    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(name, **_wanted(name, revision), local_files_only=True))
        if any(folder.glob("model*.safetensors")):
            return folder
    return None


def model_folder(name: str, revision: str | None = None) -> Path:
    """Where a model is. One from the hub is downloaded on first use, and after that the hub is never contacted."""
    if folder := cached_model(name, revision):
        return folder

    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    try:
        return Path(snapshot_download(name, **_wanted(name, revision)))
    except Exception as error:  # The hub's client raises its transport's errors as well as its own.
        if name in HUB_MODELS:
            command = f"data fetch {'models' if HUB_MODELS[name] in COMPARE_MODELS else name}"
            remedy = Remedy("check the network and free disk space, then try again", command=command)
        elif isinstance(error, HFValidationError | RepositoryNotFoundError):
            raise InputError(f"{name!r} is neither a folder nor a model on huggingface.co. Check its name.") from error
        else:
            remedy = Remedy("check its name, the network and the free disk space")
        cause = "the disk is full" if is_disk_full(error) else type(error).__name__
        raise UnavailableError(
            f"The model {name} could not be downloaded from huggingface.co ({cause}).", remedy
        ) from error


def _wanted(name: str, revision: str | None) -> dict[str, Any]:
    if name in HUB_MODELS:
        return {"revision": HUB_MODELS[name].revision, "allow_patterns": _PINNED_FILES}
    return {"revision": revision, "allow_patterns": _ANY_MODELS_FILES, "ignore_patterns": ["onnx/*", "openvino/*"]}
