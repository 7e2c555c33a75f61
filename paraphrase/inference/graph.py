"""Write an ONNX graph one operator at a time, with its linear layers in fp32 or in int8."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, TensorProto, ValueInfoProto, helper, numpy_helper

from paraphrase.inference.checkpoint import Floats

Value = str  # the name of a tensor in the graph
Layer = tuple[Floats, Floats]  # a weight and a bias

OUTLIERS = 16

_RUNTIME_OPERATORS = {"FusedMatMul", "Gelu", "MatMulIntegerToFloat"}


class Graph:
    """A graph whose arithmetic is all in fp32."""

    def __init__(self) -> None:
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        self._model = helper.make_model(GraphProto(name="network"), opset_imports=opsets, ir_version=10)
        self._nodes = self._model.graph.node
        self._names = (f"v{number}" for number in count())
        self.linear_inputs: list[Value] = []

    def input(self, name: str, kind: type, dimensions: int) -> Value:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._model.graph.input.append(helper.make_tensor_value_info(name, element, [None] * dimensions))
        return name

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        """Add an operator. An input that is not a value of the graph becomes a constant."""
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        output, domain = next(self._names), "com.microsoft" if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def constant(self, array: Any) -> Value:
        name = next(self._names)
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
        return name

    def shape(self, *sizes: Value | int) -> Value:
        return self.op("Concat", *(size if isinstance(size, str) else [size] for size in sizes), axis=0)

    def scan(self, body: Callable[..., Value], *inputs: Value) -> Value:
        """Run `body` on each slice of the inputs along their first axis, and stack the results."""
        loop, outer_nodes = GraphProto(name="body"), self._nodes
        slices = [next(self._names) for _ in inputs]
        loop.input.extend(map(_floats, slices))
        self._nodes = loop.node
        loop.output.append(_floats(body(*slices)))
        self._nodes = outer_nodes
        return self.op("Scan", *inputs, body=loop, num_scan_inputs=len(inputs))

    def linears(self, states: Value, layers: Sequence[Layer]) -> list[Value]:
        """Several linear layers applied to the same (token, feature) matrix."""
        self.linear_inputs.append(states)
        return [self.op("Gemm", states, weight, bias, transB=1) for weight, bias in layers]

    def linear(self, states: Value, layer: Layer) -> Value:
        return self.linears(states, [layer])[0]

    def serialised(self, *outputs: Value) -> bytes:
        self._model.graph.output.extend(map(_floats, outputs))
        return bytes(self._model.SerializeToString())


class Int8Graph(Graph):
    """A graph whose linear layers multiply 8-bit integers.

    A transformer has a few features that are a hundred times larger than the rest, and would ruin plain quantisation.
    Those stay in fp32. Each token gets a scale of its own, so that no result depends on the rest of its batch.
    """

    def __init__(self, samples: Sequence[Floats]) -> None:
        """`samples` holds typical inputs of the linear layers, in the order of the fp32 graph's `linear_inputs`."""
        super().__init__()
        self._samples = iter(samples)

    def linears(self, states: Value, layers: Sequence[Layer]) -> list[Value]:
        sample = next(self._samples)
        outliers = np.sort(np.abs(sample).max(axis=0).argsort()[-OUTLIERS:])
        ordinary = np.ones(sample.shape[1], np.float32)
        ordinary[outliers] = 0
        zero = _zero_point(sample * ordinary)
        levels, token_scales = self._quantised(self.op("Mul", states, ordinary), zero)
        large = self.op(
            "Pad", self.op("Gather", states, outliers, axis=1), [0, 0, 0, 1], np.float32(1)
        )  # 1 for the bias

        outputs = []
        for weight, bias in layers:
            scales = np.abs(weight * ordinary).max(axis=1).clip(min=1e-12) / 127
            weight_levels = np.rint(weight * ordinary / scales[:, None]).astype(np.int8).T
            product = self.op("MatMulIntegerToFloat", levels, weight_levels, np.float32(1), scales, np.uint8(zero))
            rest = np.vstack([weight[:, outliers].T, bias])
            outputs.append(self.op("Gemm", large, rest, self.op("Mul", product, token_scales)))
        return outputs

    def _quantised(self, states: Value, zero: int) -> tuple[Value, Value]:
        """Levels from 0 to 255 and a scale for each token, such that `states` is near `(levels - zero) * scale`."""
        above = self.op("Mul", self.op("ReduceMax", states, [1]), np.float32(1 / (255 - zero)))
        below = self.op("Mul", self.op("ReduceMin", states, [1]), np.float32(-1 / zero))
        scales = self.op("Max", above, below, np.float32(1e-12))
        row = self.op("Reshape", scales, [-1])
        zeros = self.op("Expand", np.uint8(zero), self.op("Shape", row))
        return self.op("QuantizeLinear", states, row, zeros, axis=0), scales


def _zero_point(sample: Floats) -> int:
    """The level that stands for 0. It is low where states are mostly positive, as they are after GELU."""
    above, below = np.median(sample.max(axis=1)), np.median(-sample.min(axis=1))
    return int(np.clip(np.rint(255 * below / (above + below + 1e-12)), 8, 247))


def _floats(name: Value) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
