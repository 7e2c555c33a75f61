"""Any model on the Hugging Face hub or in a folder. Only settings and safetensors are read: never code or a pickle."""

import hashlib
import json
from pathlib import Path
from typing import Any

from paraphrase.catalogue import HUB_MODELS
from paraphrase.errors import InputError, UnavailableError
from paraphrase.inference.checkpoint import Checkpoint, is_deberta_v3
from paraphrase.resources import model_folder
from paraphrase.scorers.models import Model, ModelRecord

PREFIX = "hf:"

_SAME = {"paraphrase", "duplicate", "equivalent", "similar", "same", "match", "true", "yes", "1", "label_1"}
_SENTENCE_MODULES = {"Transformer", "Pooling", "Normalize"}


def hub_model(name: str) -> Model:
    """A model named `hf:NAME_OR_FOLDER`, as it is published. Its settings say which kind it is."""
    base = name.removeprefix(PREFIX).strip()
    if not base:
        raise InputError("Give a model's name or folder after hf:, such as hf:cross-encoder/nli-deberta-v3-xsmall.")
    if is_local := Path(base).expanduser().is_dir():
        base = str(Path(base).expanduser().resolve())
    folder = model_folder(base)
    config = settings(folder, "config.json")
    if not config or not _weights(folder):
        raise InputError(f"{name} has no config.json or no safetensors weights. A pickled model is never loaded.")
    if "auto_map" in config:
        raise InputError(f"{name} needs code of its own, which is never run. Choose a model that transformers knows.")
    revision = _stamp(folder) if is_local else folder.name
    architectures = config.get("architectures") or []
    if not any(kind.endswith("ForSequenceClassification") for kind in architectures):
        if not (settings(folder, "modules.json") or all(map(_is_encoder, architectures))):
            raise InputError(
                f"{name} is a {architectures[0]}, which neither classifies a pair of texts nor embeds a text. "
                "Choose a model for sentence similarity, paraphrase or entailment."
            )
        if base in HUB_MODELS and not settings(folder, "modules.json"):
            _fetch_settings(base)
        pooling(folder)
        return Model(name, folder, ModelRecord("embedder", "", 0, base, revision=revision, orders="one"))
    classes = [label.lower() for label in Checkpoint(folder).labels]
    if classes[matching_class(name, classes)].startswith("entail"):
        record = ModelRecord("transformer", "", 0, base, revision=revision, question="facts", orders="least")
    elif len(classes) == 1 and _is_regression(config):
        record = ModelRecord("transformer", "", 0, base, revision=revision, head="grade", orders="one")
    else:
        record = ModelRecord("transformer", "", 0, base, revision=revision)
    return Model(name, folder, record)


def _is_encoder(architecture: str) -> bool:
    """With no head, or only the one that it was pretrained with. A tagger's or a generator's vectors mean little."""
    return architecture.endswith(("Model", "ForMaskedLM", "ForPreTraining")) and "LMHead" not in architecture


def _is_regression(config: dict[str, Any]) -> bool:
    """sentence-transformers names the function that a cross-encoder's output takes, under one of two keys."""
    activation = (config.get("sentence_transformers") or {}).get("activation_fn")
    activation = activation or config.get("sbert_ce_default_activation_function")
    return bool(activation.endswith("Identity") if activation else config.get("problem_type") == "regression")


def _fetch_settings(name: str) -> None:
    """Our own use of an embedder needs only its weights and tokeniser. Its authors' way of reading needs the rest."""
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, revision=HUB_MODELS[name].revision, allow_patterns=["*.json"])
    except Exception as error:  # The hub's client raises its transport's errors as well as its own.
        raise UnavailableError(f"The settings of {name} could not be downloaded. Check the network.") from error


def is_plain_deberta(record: ModelRecord, folder: Path) -> bool:
    """A DeBERTa-v3 classifier with no prompt or longest text of its own, which our own code can run."""
    is_classifier = record.kind == "transformer" and record.head != "grade"
    has_own_reading = prompt(folder) or (settings(folder, "sentence_bert_config.json") or {}).get("max_seq_length")
    return is_classifier and not has_own_reading and is_deberta_v3(settings(folder, "config.json") or {})


def prompt(folder: Path) -> str:
    """What its authors put before every text, such as "query: "."""
    config = settings(folder, "config_sentence_transformers.json") or {}
    return str((config.get("prompts") or {}).get(config.get("default_prompt_name"), ""))


def matching_class(name: str, classes: list[str]) -> int:
    """Which of a classifier's outputs means "same"."""
    found = [index for index, label in enumerate(classes) if label.startswith("entail")]
    if not found and len(classes) <= 2:
        found = [index for index, label in enumerate(classes) if len(classes) == 1 or label in _SAME]
    if len(found) != 1:
        raise InputError(
            f"It is not clear which label of {name} means the same ({', '.join(classes)}). "
            "Name it entailment or paraphrase in the id2label of its config.json."
        )
    return found[0]


def pooling(folder: Path) -> str:
    """How an embedder makes one vector of its tokens: "mean" or "cls"."""
    modules = {module["type"].rpartition(".")[2] for module in settings(folder, "modules.json") or []}
    config = settings(folder, "1_Pooling/config.json") or {}
    modes = [key.split("_")[2] for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]
    modes = modes or [config.get("pooling_mode", "mean")]
    leaves_prompt_out = prompt(folder) and not config.get("include_prompt", True)
    if modes not in (["mean"], ["cls"]) or modules - _SENTENCE_MODULES or leaves_prompt_out:
        raise InputError(
            "This embedder does more than pool all its tokens by their mean or take the first. "
            "In Python, load it with sentence-transformers and give a function as the scorer."
        )
    return str(modes[0])


def settings(folder: Path, file: str) -> Any:
    """A JSON file of a model's folder, or None if it has none."""
    try:
        return json.loads((folder / file).read_bytes()) if (folder / file).is_file() else None
    except ValueError as error:
        raise InputError(f"{folder / file} is not JSON. Save or download the model again.") from error


def _weights(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def _stamp(folder: Path) -> str:
    """Changes when a folder's model is saved again."""
    stats = [path.stat() for path in (folder / "config.json", *_weights(folder))]
    return hashlib.sha256(
        repr([str(folder), *((stat.st_size, stat.st_mtime_ns) for stat in stats)]).encode()
    ).hexdigest()
