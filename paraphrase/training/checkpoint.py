"""A training run's weights and optimiser state, in one safetensors file that is replaced atomically."""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str  # a digest of the examples and schedule: another run's checkpoint is ignored
    weights: dict[str, nn.Parameter]
    optimiser: torch.optim.Optimizer

    def save(self, steps_done: int) -> None:
        tensors = {f"weight/{name}": weight.detach() for name, weight in self.weights.items()}
        for index, state in self.optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{field}": value for field, value in state.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".partial")
        draft.write_bytes(save(tensors, metadata={"run": self.run, "steps": str(steps_done)}))
        draft.replace(self.path)

    def load(self) -> int:
        """Restore what was saved, and return how many steps it had done: 0 if there is nothing to resume."""
        try:
            with safe_open(self.path, "pt") as file:
                saved = file.metadata()
        except (FileNotFoundError, SafetensorError):
            return 0
        if saved["run"] != self.run:
            return 0
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, tensor in load_file(self.path).items():
            owner, name = key.split("/", 1)
            if owner == "weight":
                self.weights[name].data.copy_(tensor)
            else:
                state.setdefault(int(owner), {})[name] = tensor.clone()
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        return int(saved["steps"])
