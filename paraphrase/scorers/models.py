"""A model is a folder of weights that `model.json` describes. It never changes once it has its name."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from paraphrase.catalogue import MULTILINGUAL_BASE
from paraphrase.core.decision import Band, Question
from paraphrase.core.pair import Pair
from paraphrase.errors import InputError, Remedy, StaleError, UnavailableError

if TYPE_CHECKING:
    from paraphrase.store import Store

FORMAT = 3  # 1 lacks the fields from `question` on, and 2 those from `checks` on
RECORD_FILE = "model.json"
ADAPTER_FILE = "adapter_model.safetensors"
LABELS_FILE = "labels.jsonl"
REPORT_FILE = "report.json"
TRANSFORMER_KINDS = ("transformer", "embedder")
FIRST_ACTIVE: dict[Question, str] = {"point": "general", "facts": "general-strict", "request": "general-intent"}

_HERE = Path(__file__).parent
SHIPPED = {folder.name: folder for place in ("shipped/*", "*/shipped/*") for folder in sorted(_HERE.glob(place))}

# The base model's own class of "same", the output that training added for requests, or a regression model's grade.
Head = Literal["match", "request", "grade"]
Orders = Literal["mean", "least", "one"]  # what is made of a pair's two orders
Check = Literal["sentences", "shared sentences", "shared passages", "literals", "small edits", "english"]


@dataclass(frozen=True)
class ModelRecord:
    """What model.json says of a model."""

    kind: str  # one of TRANSFORMER_KINDS, or a row of `scorers.kinds.KINDS`
    created: str
    seed: int
    base: str | None = None  # the hub name or folder of the transformer under the adapter
    parent: str | None = None
    project: str | None = None
    recipe: str | None = None
    non_commercial: bool = False  # data that bars commercial use went into it, or into an ancestor
    scale: float = 1.0  # probability = sigmoid(scale * log-odds + offset)
    offset: float = 0.0
    threshold: float = 0.5
    digest: str = ""  # of the weights
    question: Question = "point"
    revision: str | None = None  # of a base that the catalogue does not pin
    rank: int = 16  # LoRA's
    alpha: int = 32
    head: Head = "match"
    orders: Orders = "mean"
    cosine_weight: float = 0.0  # the log-odds gain this times the cosine of the two sentence vectors
    weights_of: str | None = None  # the shipped model beside this one whose weights it shares
    checks: tuple[Check, ...] | None = None  # the steps of `scorers.pipeline` that apply
    unsure: Band | None = None  # of scores. Stored without this or `checks`, it takes its question's shipped model's.
    embedder: str = "minilm"  # whose vectors give the cosine
    both_orders: Band | None = None  # if the first order's score lies outside, the second is not read
    network_from: float | None = None  # below this cosine the network is not run...
    typical_log_odds: float = 0.0  # ...and this stands for its answer

    def write(self, folder: Path) -> None:
        digest = weights_digest(folder.with_name(self.weights_of) if self.weights_of else folder)
        fields = {"format": FORMAT} | asdict(self) | {"digest": digest}
        (folder / RECORD_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


def weights_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.safetensors")))).hexdigest()


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    record: ModelRecord

    @classmethod
    def read(cls, folder: Path) -> "Model":
        try:
            fields = json.loads((folder / RECORD_FILE).read_text(encoding="utf-8"))
            if fields.pop("format") > FORMAT:
                raise UnavailableError(f"The model {folder.name} was made by a newer release. Upgrade to use it.")
            fields.update({key: tuple(value) for key, value in fields.items() if isinstance(value, list)})
            record = _completed(ModelRecord(**fields))
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise damaged(folder.name, f"its {RECORD_FILE} cannot be read") from error
        return cls(folder.name, folder.with_name(record.weights_of or folder.name), record)

    def verified(self) -> "Model":
        if self.record.digest and weights_digest(self.folder) != self.record.digest:
            raise damaged(self.name, "its weights are missing or do not match their checksum")
        return self

    @property
    def adapter(self) -> Path | None:
        """The verified adapter's file. A model straight from the hub has none."""
        return self.verified().folder / ADAPTER_FILE if self.record.digest else None

    def report(self) -> dict[str, Any] | None:
        path = self.folder / REPORT_FILE
        try:
            return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else None
        except ValueError as error:
            raise damaged(self.name, f"its {REPORT_FILE} cannot be read") from error

    def labels(self) -> list[dict[str, Any]]:
        """The snapshot of users' labels that it was made from, each with its part: train, calibrate or holdout."""
        path = self.folder / LABELS_FILE
        try:
            return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
        except ValueError as error:
            raise damaged(self.name, f"its {LABELS_FILE} cannot be read") from error


def _completed(record: ModelRecord) -> ModelRecord:
    if record.kind not in TRANSFORMER_KINDS or (record.checks is not None and record.unsure is not None):
        return record
    shipped = Model.read(SHIPPED[FIRST_ACTIVE[record.question]]).record
    checks = shipped.checks if record.checks is None else record.checks
    if checks and record.base == MULTILINGUAL_BASE.name:
        checks = tuple(check for check in checks if check != "english")
    return replace(record, checks=checks, unsure=record.unsure or shipped.unsure)


def damaged(name: str, cause: str) -> UnavailableError:
    return UnavailableError(
        f"The model {name} is damaged: {cause}.",
        Remedy("restore a backup"),
        Remedy("return to the model before it", command="models rollback"),
    )


class Models:
    """The shipped and trained models, and which is active for each question. Drafts live in dot-folders."""

    def __init__(self, folder: Path, store: "Store") -> None:
        self.folder = folder
        self._store = store

    def trained(self) -> list[str]:
        """The models trained here, from the oldest."""
        names = [path.name for path in self.folder.glob("[!.]*") if path.is_dir()]
        return sorted(names, key=lambda name: (_number(name), name))

    def names(self) -> list[str]:
        """The shipped models, then the trained ones."""
        return [*SHIPPED, *self.trained()]

    def intact(self) -> list[str]:
        """The names whose record can be read, so that one damaged folder does not stop work with the others."""
        names = []
        for name in self.names():
            with suppress(UnavailableError):
                names.append(self.get(name).name)
        return names

    def get(self, name: str) -> Model:
        if name not in self.names():
            raise InputError(f"There is no model named {name!r}. Choose from {', '.join(self.names())}.")
        return Model.read(SHIPPED.get(name, self.folder / name))

    def next_name(self, title: str) -> str:
        """Such as tickets-3, for the third model trained here."""
        stem = re.sub(r"[^a-z0-9]+", "-", title.lower())[:40].strip("-") or "model"
        return f"{stem}-{max(map(_number, self.names())) + 1}"

    def add(self, draft: Path, name: str) -> Model:
        """Give a finished folder its name, in one step that a crash cannot split."""
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        return Model.read(draft.rename(self.folder / name))

    def promotions(self, question: Question = "point") -> list[str]:
        """The models that a rollback would return through, ending with the active one."""
        return [FIRST_ACTIVE[question], *(self._store.preferences.get(_promotions_key(question)) or [])]

    def active(self, question: Question = "point") -> Model:
        name = self.promotions(question)[-1]
        if name not in self.names():
            raise damaged(name, "its folder is missing")
        return self.get(name)

    def promote(self, name: str, *, replacing: str | None = None) -> None:
        """Make a model active for its own question. `replacing` is the model that the person saw active."""
        record = self.get(name).verified().record
        if record.kind == "deep":
            raise InputError(f"{name} is one of paper 2's networks, so it cannot give the verdict. Use it as a scorer.")

        def push(names: list[str] | None) -> list[str]:
            active = _expect_active(record.question, names, replacing)
            return [*(names or []), *([] if name == active else [name])]

        self._store.preferences.update(_promotions_key(record.question), push)

    def rollback(self, question: Question = "point", *, replacing: str | None = None) -> None:
        def pop(names: list[str] | None) -> list[str]:
            _expect_active(question, names, replacing)
            if not names:
                raise InputError("There is nothing to roll back: the shipped model is active.")
            return names[:-1]

        self._store.preferences.update(_promotions_key(question), pop)

    def lineage(self, name: str) -> list[str]:
        """A model and those of its ancestors that are still here, newest first."""
        parent = self.get(name).record.parent
        return [name, *(self.lineage(parent) if parent and parent != name and parent in self.intact() else [])]

    def trained_on(self, name: str) -> set[str]:
        """The keys of users' pairs that shaped this model or an ancestor."""
        rows = (row for ancestor in self.lineage(name) for row in self.get(ancestor).labels())
        return {Pair(row["a"], row["b"]).key() for row in rows if row["part"] != "holdout"}


def _promotions_key(question: Question) -> str:
    return "promotions" if question == "point" else f"promotions/{question}"


def _expect_active(question: Question, promoted: list[str] | None, seen: str | None) -> str:
    active = promoted[-1] if promoted else FIRST_ACTIVE[question]
    if seen not in (None, active):
        raise StaleError(f"{seen} is no longer the active model: {active} is. Nothing was changed.")
    return active


def _number(name: str) -> int:
    ending = re.search(r"-(\d+)$", name)
    return int(ending[1]) if ending else 0
