"""Linear layers in 8-bit integers, for x86 processors.

DeBERTa has a few input features a hundred times larger than the rest, which ruin plain quantisation. Those stay in
floating point, and each token gets a scale of its own, so a score never depends on the rest of its batch.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

OUTLIERS = 14
WEIGHT_LEVELS = 64  # AVX2 adds two products in 16 bits: 2 * 255 * 64 just fits


class _Weights:
    """A matrix rounded to whole steps, with a step for each output feature."""

    def __init__(self, weight: Tensor) -> None:
        """Leaves in `weight` what the rounding lost."""
        self.steps = weight.abs().amax(dim=1).clamp(min=1e-12) / WEIGHT_LEVELS
        levels = (weight / self.steps[:, None]).round_()
        weight.addcmul_(levels, self.steps[:, None], value=-1)
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.zero_points = torch.zeros(len(levels), dtype=torch.long)
        self.sums = levels.sum(dim=1) * self.steps

    def times(self, levels: Tensor, step: Tensor) -> Tensor:
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.steps, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(step)


def _rounded(states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each token as `levels * step + floor`. Overwrites `states`."""
    low, high = states.amin(dim=1, keepdim=True), states.amax(dim=1, keepdim=True)
    step = (high - low).clamp_(min=1e-12) / 254
    shift = (low / step).floor_()  # a whole number of steps, so that zero stays exact
    return states.mul_(1 / step).add_(0.5 - shift).to(torch.uint8), step, shift * step


class Int8Linear(nn.Module):
    """While `fine` is set, two more products add back what rounding took from the weights and from the states."""

    def __init__(self, linear: nn.Linear, feature_sizes: Tensor, *, refinable: bool = True) -> None:
        super().__init__()
        self.fine = False
        self.outliers = feature_sizes.topk(OUTLIERS).indices
        self.ordinary = torch.ones_like(feature_sizes).index_fill(0, self.outliers, 0)
        weight = linear.weight * self.ordinary
        self.weights = _Weights(weight)
        self.lost_weights = _Weights(weight) if refinable else None
        # What is left for floating point: the outliers' weights, a row for each token's floor, and the bias.
        self.remainder = torch.vstack([linear.weight[:, self.outliers].T, self.weights.sums, linear.bias])

    def forward(self, states: Tensor) -> Tensor:
        levels, step, floor = _rounded(states * self.ordinary)
        rest = torch.cat([states.index_select(1, self.outliers), floor, torch.ones_like(step)], dim=1)
        result = self.weights.times(levels, step).addmm_(rest, self.remainder)
        if self.fine and self.lost_weights:
            lost_levels, lost_step, lost_floor = _rounded(states * self.ordinary - (levels * step + floor))
            result += self.weights.times(lost_levels, lost_step).addcmul_(lost_floor, self.weights.sums)
            result += self.lost_weights.times(levels, step).addcmul_(floor, self.lost_weights.sums)
        return result


class FrozenInt8Linear(Int8Linear):
    """For training an adapter above it: the gradient passes back through an int8 product too."""

    def __init__(self, linear: nn.Linear, feature_sizes: Tensor) -> None:
        super().__init__(linear, feature_sizes, refinable=False)
        self.transposed = _Weights(linear.weight.T.contiguous())

    def forward(self, states: Tensor) -> Tensor:
        result: Tensor = _Product.apply(states, self)
        return result


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: FrozenInt8Linear) -> Tensor:
        context.weights = layer.transposed
        return Int8Linear.forward(layer, states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        levels, step, floor = _rounded(gradient.clone(memory_format=torch.contiguous_format))
        return context.weights.times(levels, step).addcmul_(floor, context.weights.sums), None


def quantise(
    network: nn.Module, probe: Callable[[], object], layer: Callable[[nn.Linear, Tensor], Int8Linear]
) -> list[Int8Linear]:
    """Replace every frozen linear layer. `probe` runs the network once, to show which features are the large ones."""
    linears = {
        name: module
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear) and not module.weight.requires_grad
    }
    sizes: dict[nn.Module, Tensor] = {}
    for linear in linears.values():
        linear.register_forward_pre_hook(lambda module, inputs: sizes.update({module: inputs[0].abs().amax(dim=0)}))
    with torch.no_grad():
        probe()
    for name, linear in linears.items():
        network.set_submodule(name, layer(linear, sizes.pop(linear)))  # popped, to free its weights
    return [module for module in network.modules() if isinstance(module, Int8Linear)]
