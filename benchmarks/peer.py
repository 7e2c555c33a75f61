"""Time sentence-transformers with one backend, for `neural_speed`, which may run it in another environment.

    python benchmarks/peer.py BACKEND THREADS CLOCK JOB...

A job is a model's folder with an `inputs.json` in it. The results are written beside that, one file for each variant.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

# Both engines report to their makers unless they are stopped before they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_OFFLINE="1")
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
sys.path.pop(0)  # this folder's http.py would hide the standard one

import sentence_transformers  # noqa: E402
import torch  # noqa: E402

VARIANTS: dict[str, dict[str, str | None]] = {
    "torch": {"torch": None},
    "onnx": {"ONNX": "onnx/model.onnx", "ONNX int8": "onnx/model_qint8_avx512_vnni.onnx"},
    "openvino": {"OpenVINO": "openvino/openvino_model.xml"},
}


def settings(backend: str, file: str | None, threads: int) -> dict[str, Any]:
    if backend == "onnx":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        return {"file_name": file, "session_options": options, "provider": "CPUExecutionProvider"}
    if backend == "openvino":
        return {"file_name": file, "ov_config": {"INFERENCE_NUM_THREADS": threads}}
    return {}


def export(kind: Any, folder: Path, backend: str) -> None:
    model = kind(str(folder), backend=backend, device="cpu")
    model.transformers_model.save_pretrained(folder / backend)
    if backend == "onnx":
        sentence_transformers.export_dynamic_quantized_onnx_model(model, "avx512_vnni", str(folder))


def main(backend: str, threads: str, clock: str, *jobs: str) -> None:
    torch.set_num_threads(int(threads))
    now = getattr(time, clock)
    for folder in map(Path, jobs):
        inputs = json.loads((folder / "inputs.json").read_bytes())
        embeds = isinstance(inputs[0], str)
        kind = sentence_transformers.SentenceTransformer if embeds else sentence_transformers.CrossEncoder
        if not all(file is None or (folder / file).exists() for file in VARIANTS[backend].values()):
            export(kind, folder, backend)
        for variant, file in VARIANTS[backend].items():
            model = kind(str(folder), backend=backend, device="cpu", model_kwargs=settings(backend, file, int(threads)))
            run = model.encode if embeds else model.predict
            run(inputs[:8])
            began = now()
            outputs = run(inputs)
            result = {"seconds": now() - began, "outputs": outputs.tolist()}
            (folder / f"{variant}.result").write_text(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
