"""A model's settings and weights as they lie on disk, read with NumPy alone."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

ADAPTER_PREFIX = "base_model.model."  # as peft names weights

_DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "type_vocab_size": 0,
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
}


def is_deberta_v3(config: dict[str, Any]) -> bool:
    return (
        all(config.get(key) == value for key, value in _DEBERTA_V3.items())
        and config.get("pos_att_type") in (["c2p", "p2c"], ["p2c", "c2p"])
        and config.get("position_buckets", 0) > 0
        and not config.get("conv_kernel_size")
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
    )


def mapped_tensors(file: Path) -> dict[str, NDArray[Any]]:
    """The floating-point tensors of a safetensors file, as views of it.

    The safetensors library would copy each one, and most of a word table is never read.
    """
    data = np.asarray(np.memmap(file, np.uint8, mode="r"))
    start = 8 + int.from_bytes(data[:8], "little")
    tensors: dict[str, NDArray[Any]] = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if entry.get("dtype") in ("F32", "F16", "BF16"):
            first, last = entry["data_offsets"]
            tensors[name] = data[start + first : start + last].view(_numpy_type(entry["dtype"])).reshape(entry["shape"])
    return tensors


def _numpy_type(stored: str) -> Any:
    if stored == "BF16":
        from ml_dtypes import bfloat16  # slow to import, and seldom needed

        return bfloat16
    return np.float32 if stored == "F32" else np.float16


@dataclass(frozen=True)
class Checkpoint:
    """A base model's folder, and a file of tuned weights: LoRA factors to add, or whole tensors to use instead."""

    folder: Path
    tuned: Path | None = None
    lora_scale: float = 1.0

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_bytes()))

    @property
    def labels(self) -> list[str]:
        """The names of a classifier's outputs."""
        labels = self.config.get("id2label") or {"0": "LABEL_0", "1": "LABEL_1"}
        return [str(labels[index]) for index in sorted(labels, key=int)]

    def word_table(self) -> NDArray[Any]:
        return next(table for name, table in self._base.items() if name.endswith("word_embeddings.weight"))

    def identity(self) -> str:
        """Changes whenever the weights do."""
        base = (self.folder / "model.safetensors").resolve()
        tuned = hashlib.sha256(self.tuned.read_bytes()).hexdigest() if self.tuned else None
        return repr((base, base.stat().st_size, base.stat().st_mtime_ns, self.config, tuned, self.lora_scale))

    def tensor(self, name: str) -> Floats:
        tensor = self._tuned.get(name, self._base[name]).astype(np.float32, copy=False)
        layer = ADAPTER_PREFIX + name.removesuffix(".weight")
        if f"{layer}.lora_A.weight" not in self._tuned:
            return tensor
        down, up = (self._tuned[f"{layer}.lora_{factor}.weight"].astype(np.float32) for factor in "AB")
        return tensor + (self.lora_scale * up) @ down

    def layer(self, name: str) -> tuple[Floats, Floats]:
        """The weight and bias of a linear layer or a layer norm."""
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    @cached_property
    def _base(self) -> dict[str, NDArray[Any]]:
        return mapped_tensors(self.folder / "model.safetensors")

    @cached_property
    def _tuned(self) -> dict[str, NDArray[Any]]:
        return mapped_tensors(self.tuned) if self.tuned else {}
