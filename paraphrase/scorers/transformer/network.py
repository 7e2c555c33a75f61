"""A cross-encoder with its tokeniser: loading, adapters, and texts to logits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor

from paraphrase.core.pair import Pair
from paraphrase.errors import UnavailableError
from paraphrase.resources import model_folder
from paraphrase.scorers.transformer.deberta import Positions, class_logits
from paraphrase.scorers.transformer.spacing import respace
from paraphrase.scorers.versions import ADAPTER_FILE

RANK = 16
ALPHA = 32
ADAPTED_SHARE = 2 / 3  # the top layers: the backward pass stops below them

_WORD_TABLE = "deberta.embeddings.word_embeddings.weight"


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def multiplies_bfloat16() -> bool:
    """Such a processor trains nearly twice as fast in it. On any other it is emulated, and slower."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class CrossEncoder:
    """Reads both texts at once, in the order given."""

    def __init__(self, base: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = model_folder(base)
        try:
            self.model: Any = transformers.DebertaV2ForSequenceClassification.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32
            )
        except (OSError, SafetensorError) as error:
            raise UnavailableError(
                f"The model {base} is damaged. Delete {folder}, then run `paraphrase data fetch models`."
            ) from error
        self.model.requires_grad_(False)
        self._weights_file = folder / "model.safetensors"
        self.classes: dict[str, int] = self.model.config.label2id
        self.positions: Positions | None = None
        self._tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokeniser.no_truncation()
        self._tokeniser.no_padding()
        self._tokeniser.encode_special_tokens = True  # a typed "[SEP]" is text

    def merge(self, folder: Path) -> None:
        """Add an adapter into the weights for good. Scoring then needs neither peft nor the extra products."""
        adapter = load_file(folder / ADAPTER_FILE)
        for key, down in adapter.items():
            if key.endswith(".lora_A.weight"):
                up = adapter[key.replace("lora_A", "lora_B")]
                weight = self.model.get_parameter(key.removeprefix("base_model.model.").replace("lora_A.", ""))
                weight.data = torch.addmm(weight, up.float(), down.float(), alpha=ALPHA / RANK)

    def release_weights_file(self) -> None:
        """The file is mapped into memory, and quantising has read half of it. Keep only the word table mapped."""
        for name, weight in self.model.named_parameters():
            weight.data = load_file(self._weights_file)[name].float() if name == _WORD_TABLE else weight.clone()

    def encode(self, pairs: Sequence[Pair]) -> list[list[int]]:
        return [self._tokeniser.encode(respace(a), respace(b)).ids for a, b in pairs]

    def class_logits(self, sequences: Sequence[list[int]]) -> Tensor:
        return class_logits(self.model, sequences, self.positions)

    def log_odds(self, class_logits: Tensor) -> Tensor:
        """Entailment against the other two classes."""
        others = [self.classes["contradiction"], self.classes["neutral"]]
        return class_logits[:, self.classes["entailment"]] - class_logits[:, others].logsumexp(dim=1)


class AdaptedEncoder(CrossEncoder):
    """A cross-encoder with a trainable adapter, new or read from a model's folder.

    It learns through the `scale` and `offset` that will be applied afterwards. Otherwise training would move the raw
    log-odds to where the offset had put them, and the offset would then count twice.
    """

    def __init__(self, base: str, start: Path | None = None, scale: float = 1.0, offset: float = 0.0) -> None:
        import peft

        super().__init__(base)
        self._scale, self._offset = scale, offset
        depth = self.model.config.num_hidden_layers
        config = peft.LoraConfig(
            r=RANK,
            lora_alpha=ALPHA,
            target_modules=["query_proj", "key_proj", "value_proj", "dense"],
            layers_to_transform=list(range(depth - round(ADAPTED_SHARE * depth), depth)),
        )
        self.network: Any = peft.get_peft_model(self.model, config).to(best_device())
        if start:
            peft.set_peft_model_state_dict(self.network, load_file(start / ADAPTER_FILE))

    def lengths(self, pairs: Sequence[Pair]) -> list[int]:
        return [len(ids) for ids in self.encode(pairs)]

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=multiplies_bfloat16()):
            logits = self.class_logits(self.encode(pairs))
        return self._scale * self.log_odds(logits.float()) + self._offset

    def save(self, folder: Path) -> None:
        import peft

        weights = peft.get_peft_model_state_dict(self.network, save_embedding_layers=False)
        (folder / ADAPTER_FILE).write_bytes(save({name: tensor.half().cpu() for name, tensor in weights.items()}))
