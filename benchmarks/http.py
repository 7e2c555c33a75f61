"""Pairs a second over HTTP, from many clients with single pairs, against a file's on the same pairs.

python -m benchmarks.http [--pairs 400] [--clients 16] [--scorer neural]
"""

import argparse
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from paraphrase.api.score import score
from paraphrase.api.workspace import Workspace
from paraphrase.core.pair import Pair
from paraphrase.corpora.benchmarks import CORPORA
from tests.browser.server import Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=400)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--scorer", default="neural")
    options = parser.parse_args()

    workspace = Workspace()
    first, *pairs = [row.pair for row in CORPORA["msrpc"].read(workspace.resources)][: options.pairs + 1]
    score([first], options.scorer)  # loading is not timed, and neither side keeps a score
    began = time.perf_counter()
    in_a_file = score(pairs, options.scorer)
    file_rate = len(pairs) / (time.perf_counter() - began)
    print(f"A file of {len(pairs)} pairs: {file_rate:.1f} pairs a second, on {os.cpu_count()} cores")

    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "log")) as server:

        def post(*batch: Pair) -> list[float]:
            answer = requests.post(f"{server.url}/api/v1/score", json={"pairs": batch, "scorer": options.scorer})
            answer.raise_for_status()
            return list(answer.json()["scores"])

        def milliseconds(pair: Pair) -> float:
            began = time.perf_counter()
            post(pair)
            return 1000 * (time.perf_counter() - began)

        post(first)
        with ThreadPoolExecutor(options.clients) as clients:
            began = time.perf_counter()
            singly = [score for (score,) in clients.map(post, pairs)]
            rate = len(pairs) / (time.perf_counter() - began)
            print(f"{options.clients} clients with single pairs: {rate:.1f} pairs a second, {rate / file_rate:.2f}x")
            print(f"Largest difference between the two in a score: {abs(in_a_file - singly).max():.1e}")

            print(f"One pair, alone: {statistics.median(map(milliseconds, pairs[:20])):.0f} ms (median)")
            large = clients.submit(post, *pairs)
            waits = [milliseconds(pair) for pair in pairs if not large.done()]
            print(f"One pair, during a request for all: {statistics.median(waits):.0f} ms, at most {max(waits):.0f} ms")


if __name__ == "__main__":
    main()
