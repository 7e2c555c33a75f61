"""Speed, memory and size of the local index: `python -m benchmarks.wikipedia DUMP`."""

import itertools
import resource
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from paraphrase.core.settings import Settings
from paraphrase.services.workspace import Workspace

NAMES = ["United States", "France", "Aristotle", "Plato", "NASA", "World War II", "London", "Albert Einstein"]


def main(dump: str) -> None:
    with TemporaryDirectory() as home:
        started = time.perf_counter()
        index = Workspace(Settings(home=Path(home))).wikipedia.build_index(dump)
        print(f"{index.articles:,} articles in {time.perf_counter() - started:.1f} s")
        print(f"index: {index.path.stat().st_size / 1e6:,.1f} MB")
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:,.0f} MB")
        seconds = []
        for a, b in itertools.combinations(NAMES, 2):
            started = time.perf_counter()
            index.counts(a, b)
            seconds.append(time.perf_counter() - started)
        print(f"counts for a new pair of names: {statistics.median(seconds) * 1e3:.1f} ms (median)")


if __name__ == "__main__":
    main(sys.argv[1])
