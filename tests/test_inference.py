import errno
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from paraphrase.errors import UnavailableError
from paraphrase.inference import prepared as store
from paraphrase.inference import runtime
from paraphrase.inference.architectures import LONG, log_buckets
from paraphrase.inference.checkpoint import Checkpoint
from paraphrase.inference.graph import Int8Graph
from paraphrase.inference.network import CompiledNetwork
from tests.support import ROOT

LENGTHS = [2, 9, 10, 12, 17, 39, 40, LONG + 1, LONG + 2, 600]
SEQUENCES = [np.random.default_rng(seed).integers(4, 150, length).tolist() for seed, length in enumerate(LENGTHS)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "prepared_folder", lambda: tmp_path / "prepared")
    return tmp_path / "prepared"


@pytest.mark.parametrize("stored_as", ["float32", "float16", "bfloat16"])
def test_deberta_gives_transformers_logits(tiny_base, tmp_path, stored_as):
    import torch
    from transformers import AutoModelForSequenceClassification

    copy = shutil.copytree(tiny_base, tmp_path / "model")
    AutoModelForSequenceClassification.from_pretrained(tiny_base, dtype=stored_as).save_pretrained(copy)
    model = AutoModelForSequenceClassification.from_pretrained(copy, dtype="float32").requires_grad_(False)
    expected = [model(torch.tensor([sequence])).logits[0] for sequence in SEQUENCES]
    np.testing.assert_allclose(CompiledNetwork(Checkpoint(copy), "fp32").run(SEQUENCES), expected, atol=1e-4)


def test_distances_fall_into_transformers_buckets():
    import torch
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    expected = (make_log_bucket_position(torch.arange(-512, 513), 256, 512) + 256).clamp(0, 511)
    assert log_buckets(256, 512).tolist() == expected.tolist()


def test_an_int8_layer_survives_huge_features():
    random = np.random.default_rng(0)
    states = random.standard_normal((20, 256), dtype=np.float32)
    weight, bias = random.standard_normal((64, 256), dtype=np.float32) / 16, np.ones(64, np.float32)
    states[:, :3] *= 100
    graph = Int8Graph([states])
    output = graph.linear(graph.input("states", np.float32, 2), (weight, bias))
    session = runtime.session(graph.serialised(output), unsigned_weights=runtime.needs_unsigned_weights())
    (found,) = session.run(None, {"states": states})
    assert 1e-3 < np.abs(found - (states @ weight.T + bias)).max() < 0.06


def test_int8_depends_on_neither_batch_nor_threads_nor_the_sign_of_its_weights(tiny_base, monkeypatch):
    network = CompiledNetwork(Checkpoint(tiny_base), "int8")
    alone = [network.run([sequence])[0] for sequence in SEQUENCES]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    np.testing.assert_allclose(network.run(SEQUENCES), alone, atol=1e-4)
    with ThreadPoolExecutor(4) as callers:
        np.testing.assert_allclose(list(callers.map(network.run, [SEQUENCES] * 4)), [alone] * 4, atol=1e-4)
    monkeypatch.setattr(runtime, "needs_unsigned_weights", lambda: True)
    np.testing.assert_allclose(CompiledNetwork(Checkpoint(tiny_base), "int8").run(SEQUENCES), alone, atol=1e-4)


def test_a_small_call_is_answered_while_a_large_one_holds_all_its_threads(tiny_base, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    network, busy, answered = CompiledNetwork(Checkpoint(tiny_base), "int8"), threading.Semaphore(0), threading.Event()
    run = network._run

    def stall_if_long(session, sequences):
        if len(sequences[0]) > LONG:
            busy.release()
            assert answered.wait(30)
        return run(session, sequences)

    monkeypatch.setattr(network, "_run", stall_if_long)
    with ThreadPoolExecutor(1) as other_person:
        large = other_person.submit(network.run, SEQUENCES)
        assert busy.acquire(timeout=30) and busy.acquire(timeout=30)
        small = network.run(SEQUENCES[:3])
        answered.set()
    np.testing.assert_allclose(small, large.result()[:3], atol=1e-4)


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("kept", [0, 0.01, 0.9])
def test_a_model_cut_short_is_named(tiny_base, tmp_path, file, kept):
    copy = shutil.copytree(tiny_base, tmp_path / "model")
    os.truncate(copy / file, int(kept * (copy / file).stat().st_size))
    with pytest.raises(UnavailableError, match="is damaged"):
        CompiledNetwork(Checkpoint(copy), "int8")


def test_a_graph_is_built_once_for_each_identity():
    assert store.prepared("a", lambda: b"first").read_bytes() == b"first"
    assert store.prepared("a", lambda: b"again").read_bytes() == b"first"
    assert store.prepared("b", lambda: b"other").read_bytes() == b"other"


@pytest.mark.parametrize("damaged", [b"", b"gra", b"grapH"])
def test_a_damaged_graph_is_built_again(damaged):
    store.prepared("a", lambda: b"graph").write_bytes(damaged)
    assert store.prepared("a", lambda: b"graph").read_bytes() == b"graph"


def test_the_graph_unused_for_longest_makes_room(folder, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 8)
    for second, name in enumerate(["old", "new"]):
        os.utime(store.prepared(name, name.encode), (second, second))
    store.prepared("old", lambda: b"")
    store.prepared("one", lambda: b"one")
    assert {file.read_bytes() for file in folder.iterdir()} == {b"old", b"one"}


def test_a_model_runs_on_a_full_disk_and_says_so(tiny_base, folder, monkeypatch, caplog):
    def fill(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    assert CompiledNetwork(Checkpoint(tiny_base), "fp32").run(SEQUENCES[:1])[0].shape == (3,)
    assert "No space left" in caplog.text
    assert not list(folder.iterdir())


@pytest.mark.slow
def test_a_verdict_needs_no_torch_and_starts_no_telemetry(tiny_model):
    program = """
import os, sys, paraphrase
class Spy:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.meta_path.insert(0, Spy())
paraphrase.score([("the parcel is late", "a parcel was lost")])
print({"torch", "transformers"} & set(sys.modules))
"""
    environment = os.environ | {"PARAPHRASE_PRECISION": "int8", "ORT_DISABLE_TELEMETRY": "0"}
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT, env=environment) == "1\nset()\n"
    )
