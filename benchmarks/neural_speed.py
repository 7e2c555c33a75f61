"""Our models, as users call them, beside sentence-transformers' backends: the same weights, texts and threads.

    python -m benchmarks.neural_speed FOLDER [--onnx PYTHON] [--openvino PYTHON] [--pairs 200]

FOLDER keeps the exported models between runs. docs/speed.md says how to make the backends' environments.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

import paraphrase
from paraphrase.api.workspace import current_workspace
from paraphrase.cli.console import print_table
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.inference.network import threads
from paraphrase.resources import model_folder
from paraphrase.scorers.pipeline import NeuralScorer
from paraphrase.scorers.transformer.spelling import spelt
from paraphrase.text.embeddings import ENCODERS, Embedder
from paraphrase.training.export import export_model

Verdicts = NDArray[np.bool_]

LEAST_AGREEMENT = 0.99
CLOSE = 0.8  # the cosine that counts as an embedder's "same"
DOCUMENT = "Returns are free. We refund the price within {} days of delivery. Ask the help desk if in doubt.\n"


@dataclass(frozen=True)
class Job:
    name: str
    folder: Path  # of the same weights, as sentence-transformers loads them
    size: int  # in pairs or texts
    ours: Callable[[], object]
    our_verdicts: Callable[[], Verdicts]
    inputs: list[Any]  # for the peer
    verdicts: Callable[[NDArray[np.float64]], Verdicts]  # from the peer's outputs


def development_pairs(corpus: str, count: int) -> list[Pair]:
    rows = CORPORA[corpus].read(current_workspace().resources, "dev")
    return random.Random(0).sample([row.pair for row in rows], count)


def scoring_job(name: str, pairs: list[Pair], work: Path) -> Job:
    scorer = current_workspace().scorers.get(name)
    assert isinstance(scorer, NeuralScorer)
    record = scorer.record
    folder = work / record.digest[:12]
    if not folder.exists():
        export_model(scorer.model, folder)
    paraphrase.score(development_pairs("paws", 30), name)  # loading is not timed

    firsts = [min(pair, pair.swapped()) for pair in map(scorer.read, pairs)]
    orders = [firsts] if record.orders == "one" else [firsts, [pair.swapped() for pair in firsts]]
    match = scorer.transformer.engine.classes.index("entailment")

    def verdicts(outputs: NDArray[np.float64]) -> Verdicts:
        logits = outputs.reshape(len(orders), len(pairs), -1)[..., :3]
        by_order = logits[..., match] - np.logaddexp.reduce(np.delete(logits, match, axis=-1), axis=-1)
        log_odds = by_order.min(axis=0) if record.orders == "least" else by_order.mean(axis=0)
        return scorer.calibrate(log_odds) >= scorer.threshold

    return Job(
        name,
        folder,
        len(pairs),
        ours=lambda: paraphrase.score(pairs, name),
        our_verdicts=lambda: scorer.calibrate(scorer.log_odds(pairs)) >= scorer.threshold,
        inputs=[spelt(pair, is_unknown=lambda character: False) for order in orders for pair in order],
        verdicts=verdicts,
    )


def embedding_job(pairs: list[Pair], work: Path) -> Job:
    embedder, encoder, texts = Embedder("requests"), ENCODERS["requests"], [text for pair in pairs for text in pair]
    folder = work / embedder.revision[:12]
    if not folder.exists():
        shutil.copytree(model_folder(encoder.base.name), folder)
        weights = load_file(folder / "model.safetensors")
        weights |= {name: tensor.astype(np.float32) for name, tensor in load_file(str(encoder.tuned)).items()}
        save_file(weights, folder / "model.safetensors", {"format": "pt"})
    embedder.sentences(["Where is my order?"])

    def verdicts(vectors: NDArray[np.floating]) -> Verdicts:
        units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray((units[0::2] * units[1::2]).sum(axis=1) >= CLOSE)

    def ours() -> NDArray[np.float32]:
        return embedder.sentences(texts)

    return Job("embedding", folder, len(texts), ours, lambda: verdicts(ours()), texts, verdicts)


def seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    began = clock()
    work()
    return clock() - began


def report(job: Job, our_seconds: float) -> None:
    results = {file.stem: json.loads(file.read_bytes()) for file in sorted(job.folder.glob("*.result"))}
    verdicts = {peer: job.verdicts(np.array(result["outputs"])) for peer, result in results.items()}
    verdicts["ours"] = job.our_verdicts()
    rates = {peer: job.size / result["seconds"] for peer, result in results.items()} | {"ours": job.size / our_seconds}
    agreement = {side: float(np.mean(found == verdicts["torch"])) for side, found in verdicts.items()}
    rows = [[side, f"{rates[side]:.1f}", f"{agreement[side]:.1%}"] for side in rates]
    print_table([f"{job.name}, {job.size}", "A second", "Verdicts as in fp32"], rows)
    fastest = max((peer for peer in results if agreement[peer] >= LEAST_AGREEMENT), key=rates.__getitem__)
    print(f"{job.name}: {rates['ours'] / rates[fastest]:.2f} times the speed of {fastest}\n")


def cold_diff(scratch: Path, runs: int = 5) -> None:
    """Each run edits the sentence in a new way, so that no stored score helps."""

    def python(*arguments: str | Path, code: int) -> None:
        assert subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL).returncode == code

    old, new = scratch / "old.txt", scratch / "new.txt"
    diffs, imports = [], []
    for days in range(10, 10 + runs):
        old.write_text(DOCUMENT.format(days))
        new.write_text(DOCUMENT.format(days).replace("We refund the price", "We do not give your money back"))
        diffs.append(seconds(lambda: python("-m", "paraphrase", "diff", old, new, code=1), time.perf_counter))
        imports.append(seconds(lambda: python("-c", "import torch", code=0), time.perf_counter))
    diff, torch = statistics.median(diffs), statistics.median(imports)
    print(f"A cold diff takes {diff:.2f} s and importing torch {torch:.2f} s: {diff / torch:.2f} times as long")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--onnx", metavar="PYTHON", help="a Python that has sentence-transformers[onnx]")
    parser.add_argument("--openvino", metavar="PYTHON", help="a Python that has sentence-transformers[openvino]")
    parser.add_argument("--pairs", type=int, default=200, help="for a large model; the small ones get more")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, with OMP_NUM_THREADS=1")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    clock = time.process_time if options.cpu_time else time.perf_counter
    os.environ["PARAPHRASE_HOME"] = str(scratch)  # a home without stored scores

    def mixed(count: int) -> list[Pair]:
        return development_pairs("quora", count // 2) + development_pairs("msrpc", count // 2)

    jobs = [
        scoring_job("strict", mixed(options.pairs), options.folder),
        scoring_job("neural", mixed(options.pairs), options.folder),
        scoring_job("strict-fast", mixed(2 * options.pairs), options.folder),
        embedding_job(development_pairs("quora", 5 * options.pairs), options.folder),
    ]
    our_seconds = [seconds(job.ours, clock) for job in jobs]
    for job in jobs:
        (job.folder / "inputs.json").write_text(json.dumps(job.inputs))
        for stale in job.folder.glob("*.result"):
            stale.unlink()
    for backend, python in {"torch": sys.executable, "onnx": options.onnx, "openvino": options.openvino}.items():
        if python:
            peer = [python, Path(__file__).with_name("peer.py"), backend, str(threads()), clock.__name__]
            subprocess.run([*peer, *(job.folder for job in jobs)], stdout=sys.stderr, check=True)

    print(f"Threads: {threads()}. Clock: {clock.__name__}.")
    for job, taken in zip(jobs, our_seconds, strict=True):
        report(job, taken)
    cold_diff(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
