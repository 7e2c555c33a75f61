"""The one model format: a folder of weights that `model.json` describes. It never changes once it has its name."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from paraphrase.catalogue import MULTILINGUAL_BASE
from paraphrase.core.decision import Band, Question
from paraphrase.errors import Remedy, UnavailableError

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
