"""Linear layers in 8-bit integers, for x86 processors.

DeBERTa has a few input features a hundred times larger than the rest, which ruin plain quantisation. Those stay in
floating point, and each token gets a scale of its own, so a score never depends on the rest of its batch.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

OUTLIERS = 14
WEIGHT_LEVELS = 64  # AVX2 adds two products in 16 bits: 2 * 255 * 64 just fits


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, feature_sizes: Tensor) -> None:
        super().__init__()
        self.outliers = feature_sizes.topk(OUTLIERS).indices
        self.ordinary = torch.ones_like(feature_sizes).index_fill(0, self.outliers, 0)
        weight = linear.weight * self.ordinary
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / WEIGHT_LEVELS
        levels = weight.div_(self.scales[:, None]).round_()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.zero_points = torch.zeros(len(levels), dtype=torch.long)
        # What is left for floating point: the outliers' weights, a row that undoes each token's shift, and the bias.
        self.remainder = torch.vstack([linear.weight[:, self.outliers].T, levels.sum(dim=1) * self.scales, linear.bias])

    def forward(self, states: Tensor) -> Tensor:
        ordinary = states * self.ordinary
        low, high = ordinary.amin(dim=1, keepdim=True), ordinary.amax(dim=1, keepdim=True)
        step = (high - low).clamp_(min=1e-12) / 254
        shift = (low / step).floor_()  # a whole number of steps, so that zero stays exact
        levels = ordinary.mul_(1 / step).add_(0.5 - shift).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.scales, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )
        rest = torch.cat([states.index_select(1, self.outliers), shift * step, torch.ones_like(step)], dim=1)
        result: Tensor = product.mul_(step).addmm_(rest, self.remainder)
        return result


def quantise(network: nn.Module, probe: Callable[[], object]) -> None:
    """Replace every linear layer. `probe` runs the network once, to show which features are the large ones."""
    linears = {name: module for name, module in network.named_modules() if isinstance(module, nn.Linear)}
    sizes: dict[nn.Module, Tensor] = {}
    for linear in linears.values():
        linear.register_forward_pre_hook(lambda module, inputs: sizes.update({module: inputs[0].abs().amax(dim=0)}))
    probe()
    for name, linear in linears.items():
        network.set_submodule(name, Int8Linear(linear, sizes.pop(linear)))  # popped, to free its weights
