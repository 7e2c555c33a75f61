"""The one way to start ONNX Runtime: without telemetry, on one thread, and with integer sums that are exact."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from paraphrase.errors import UnavailableError
from paraphrase.inference.prepared import prepared

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it reports to its makers unless this is set before it starts

import onnxruntime

onnxruntime.disable_telemetry_events()  # in case the program had started it already


def session(graph: Path | bytes, *, unsigned_weights: bool = False) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 3
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned_weights)))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@cache
def needs_unsigned_weights() -> bool:
    """Whether int8 products overflow here, as they do on x86 without VNNI. Unsigned weights are exact, but slower."""
    graph = prepared("the largest product of bytes", _largest_product)
    try:
        (product,) = session(graph).run(None, {"levels": np.full((8, 64), 255, np.uint8)})
    except Exception as error:  # its errors have no common class
        raise UnavailableError(
            f"This build of ONNX Runtime cannot multiply in int8 ({error}). Set PARAPHRASE_PRECISION=fp32."
        ) from error
    return bool((product != 64 * 255 * 127).any())


def _largest_product() -> bytes:
    from paraphrase.inference.graph import Graph

    graph, one = Graph(), np.float32(1)
    levels = graph.input("levels", np.uint8, 2)
    return graph.serialised(graph.op("MatMulIntegerToFloat", levels, np.full((64, 16), 127, np.int8), one, one))
