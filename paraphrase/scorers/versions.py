"""Trained models on disk, and which of them is active.

A model is a folder that never changes once it has its name. Work in progress lives in dot-folders beside it.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from paraphrase.store import Store

FORMAT = 1
SHIPPED = Path(__file__).parent / "transformer" / "general"
RECORD_FILE = "model.json"
ADAPTER_FILE = "adapter_model.safetensors"
LABELS_FILE = "labels.jsonl"
REPORT_FILE = "report.json"

_PROMOTIONS = "promotions"


@dataclass(frozen=True)
class Record:
    """What model.json says of a model."""

    kind: Literal["transformer", "deep"]
    created: str
    seed: int
    base: str | None = None  # the hub name of the transformer under the adapter
    parent: str | None = None
    project: str | None = None
    recipe: str | None = None
    non_commercial: bool = False  # MSRPC went into it, or into an ancestor
    scale: float = 1.0  # probability = sigmoid(scale * log-odds + offset)
    offset: float = 0.0
    threshold: float = 0.5
    digest: str = ""  # of the weights

    def write(self, folder: Path) -> None:
        fields = {"format": FORMAT} | asdict(self) | {"digest": weights_digest(folder)}
        (folder / RECORD_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


def weights_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.safetensors")))).hexdigest()


@dataclass(frozen=True)
class Version:
    name: str
    folder: Path
    record: Record

    @classmethod
    def read(cls, folder: Path) -> "Version":
        try:
            fields = json.loads((folder / RECORD_FILE).read_text(encoding="utf-8"))
            if fields.pop("format") > FORMAT:
                raise UnavailableError(f"The model {folder.name} was made by a newer release. Upgrade to use it.")
            return cls(folder.name, folder, Record(**fields))
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise _damaged(folder.name, f"its {RECORD_FILE} cannot be read") from error

    def verified(self) -> "Version":
        if weights_digest(self.folder) != self.record.digest:
            raise _damaged(self.name, "its weights are missing or do not match their checksum")
        return self

    def report(self) -> dict[str, Any] | None:
        path = self.folder / REPORT_FILE
        try:
            return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else None
        except ValueError as error:
            raise _damaged(self.name, f"its {REPORT_FILE} cannot be read") from error

    def labels(self) -> list[dict[str, Any]]:
        """The snapshot of users' labels that it was made from, each with its part: train, calibrate or holdout."""
        path = self.folder / LABELS_FILE
        try:
            return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
        except ValueError as error:
            raise _damaged(self.name, f"its {LABELS_FILE} cannot be read") from error


def _damaged(name: str, cause: str) -> UnavailableError:
    return UnavailableError(
        f"The model {name} is damaged: {cause}. Restore a backup, or turn to another model with "
        "`paraphrase models rollback` or `paraphrase models promote general`."
    )


class Versions:
    def __init__(self, folder: Path, store: "Store") -> None:
        self.folder = folder
        self._store = store

    def names(self) -> list[str]:
        """The shipped model, then the trained ones from the oldest."""
        trained = [path for path in self.folder.glob("[!.]*") if path.is_dir()]
        return [
            SHIPPED.name,
            *(path.name for path in sorted(trained, key=lambda path: (_number(path.name), path.name))),
        ]

    def intact(self) -> list[str]:
        """The names whose record can be read, so that one damaged folder does not stop work with the others."""
        names = []
        for name in self.names():
            with suppress(UnavailableError):
                names.append(self.get(name).name)
        return names

    def get(self, name: str) -> Version:
        if name not in self.names():
            raise InputError(f"There is no model named {name!r}. Choose from {', '.join(self.names())}.")
        return Version.read(SHIPPED if name == SHIPPED.name else self.folder / name)

    def next_name(self, title: str) -> str:
        """Such as tickets-3, for the third model trained here."""
        stem = re.sub(r"[^a-z0-9]+", "-", title.lower())[:40].strip("-") or "model"
        return f"{stem}-{max(map(_number, self.names())) + 1}"

    def add(self, draft: Path, name: str) -> Version:
        """Give a finished folder its name, in one step that a crash cannot split."""
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        return Version.read(draft.rename(self.folder / name))

    def promotions(self) -> list[str]:
        """The models that a rollback would return through, ending with the active one."""
        return [SHIPPED.name, *(self._store.preferences.get(_PROMOTIONS) or [])]

    def active(self) -> Version:
        name = self.promotions()[-1]
        if name not in self.names():
            raise _damaged(name, "its folder is missing")
        return self.get(name)

    def promote(self, name: str) -> None:
        if self.get(name).verified().record.kind != "transformer":
            raise InputError(f"{name} is one of paper 2's networks, so it cannot give the verdict. Use it as a scorer.")

        def push(names: list[str] | None) -> list[str]:
            names = names or []
            return names if name == [SHIPPED.name, *names][-1] else [*names, name]

        self._store.preferences.update(_PROMOTIONS, push)

    def rollback(self) -> None:
        def pop(names: list[str] | None) -> list[str]:
            if not names:
                raise InputError("There is nothing to roll back: the shipped model is active.")
            return names[:-1]

        self._store.preferences.update(_PROMOTIONS, pop)

    def lineage(self, name: str) -> list[str]:
        """A model and those of its ancestors that are still here, newest first."""
        parent = self.get(name).record.parent
        return [name, *(self.lineage(parent) if parent and parent != name and parent in self.intact() else [])]

    def trained_on(self, name: str) -> set[str]:
        """The keys of users' pairs that shaped this model or an ancestor."""
        rows = (row for ancestor in self.lineage(name) for row in self.get(ancestor).labels())
        return {Pair(row["a"], row["b"]).key() for row in rows if row["part"] != "holdout"}


def _number(name: str) -> int:
    ending = re.search(r"-(\d+)$", name)
    return int(ending[1]) if ending else 0
