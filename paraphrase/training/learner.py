"""A transformer under a trainable LoRA adapter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from paraphrase.core.pair import Pair
from paraphrase.scorers.models import ADAPTER_FILE, ModelRecord
from paraphrase.scorers.transformer.network import best_device, in_orders, load_network
from paraphrase.scorers.transformer.scorer import cosines

ADAPTED_SHARE = 2 / 3  # the top layers: the backward pass stops below them


def training_precision() -> str:
    """The quickest that this machine has. In bfloat16 a step takes about half as long as in fp32."""
    if best_device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return "bf16"
    return "fp32"


class AdapterLearner:
    """Starts from the base that `record` names, with a new adapter or the one in the file `start`.

    It learns through the calibration that will be applied afterwards. Otherwise training would move the raw log-odds
    to where the offset had put them, and the offset would then count twice.
    """

    def __init__(self, record: ModelRecord, start: Path | None = None, precision: str | None = None) -> None:
        self.base = load_network(record)
        import peft  # after the base, whose loading imports transformers safely

        self._record, self._precision = record, precision or training_precision()
        config = peft.LoraConfig(r=record.rank, lora_alpha=record.alpha, target_modules=_top_layers(self.base.model))
        self.network: Any = peft.get_peft_model(self.base.model, config)
        saved = load(start.read_bytes()) if start else {}
        if saved:
            peft.set_peft_model_state_dict(self.network, {key: saved[key] for key in saved if "lora_" in key})
        if "classifier.weight" in saved:
            self.base.set_classifier(saved["classifier.weight"], saved["classifier.bias"])
        elif record.head == "request":
            self._add_request_output()
        self._owns_classifier = "classifier.weight" in saved or record.head == "request"
        if self._owns_classifier:
            self.base.model.classifier.requires_grad_(True)
        self.network.to(best_device())
        if self._precision == "bf16":  # or autocast would convert the frozen weights again at every step
            for layer in self.network.modules():
                if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                    layer.bfloat16()

    def lengths(self, pairs: Sequence[Pair]) -> list[int]:
        return [sum(map(len, self.base.encode([pair]))) for pair in pairs]

    def outputs(self, pairs: Sequence[Pair]) -> Tensor:
        """The network's logits for each pair, in the order given."""
        with torch.autocast("cpu", torch.bfloat16, enabled=self._precision == "bf16"):
            return self.base.logits(self.base.encode(pairs)).float()

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        """One order stands for the mean of both, at half the cost. It cannot stand for the lesser of them."""
        record = self._record
        read = in_orders(pairs, "least") if record.orders == "least" else pairs
        log_odds = self.base.log_odds(self.outputs(read).unflatten(0, (len(pairs), -1)), record)
        if record.cosine_weight:
            log_odds = log_odds + record.cosine_weight * log_odds.new_tensor(cosines(pairs, record.embedder))
        return record.scale * log_odds + record.offset

    def save(self, folder: Path) -> None:
        import peft

        weights = peft.get_peft_model_state_dict(self.network, save_embedding_layers=False)
        if self._owns_classifier:
            weights |= self.base.model.classifier.state_dict(prefix="classifier.")
        (folder / ADAPTER_FILE).write_bytes(save({name: tensor.half().cpu() for name, tensor in weights.items()}))

    def _add_request_output(self) -> None:
        """It starts as "follows rather than contradicts", which is what the base knows of one request in two forms."""
        classifier, classes = self.base.model.classifier, self.base.classes
        follows, contradicts = classes.index("entailment"), classes.index("contradiction")
        self.base.set_classifier(
            *(
                torch.cat([rows, (rows[[follows]] - rows[[contradicts]]) / 3])
                for rows in (classifier.weight, classifier.bias)
            )
        )


def _top_layers(model: Any) -> list[str]:
    """The names of the linear layers in the top of the model's stack, whatever its architecture calls them."""
    stack, layers = max(
        ((name, module) for name, module in model.named_modules() if isinstance(module, nn.ModuleList)),
        key=lambda named: len(named[1]),
    )
    return [
        name
        for depth in range(len(layers) - round(ADAPTED_SHARE * len(layers)), len(layers))
        for name, module in layers[depth].named_modules(prefix=f"{stack}.{depth}")
        if isinstance(module, nn.Linear)
    ]
