"""Time and peak memory of `score` and `mine` as their input grows: `python -m benchmarks.scale score|mine [SIZES...]`.

The sentences are the distinct ones of a public corpus. Where those run out, two are cut and joined to make another.
"""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.commands import measure
from paraphrase.api.workspace import Workspace
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.files.writer import FORMATS

SIZES = {"score": [200, 2_000], "mine": [10_000, 100_000]}


def sentences(corpus: str, count: int) -> list[str]:
    rows = CORPORA[corpus].read(Workspace().resources, "train")
    real, chance = [text.split() for row in rows for text in row.pair], random.Random(0)
    found = dict.fromkeys(map(" ".join, real))
    while len(found) < count:
        first, second = chance.sample(real, 2)
        found[" ".join(first[: len(first) // 2] + second[len(second) // 2 :])] = None
    return chance.sample(list(found), count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=SIZES)
    parser.add_argument("sizes", nargs="*", type=int)
    parser.add_argument("--scorer", default="neural")
    parser.add_argument("--corpus", choices=["pit", "msrpc", "paws"], default="pit")
    options = parser.parse_args()
    for size in options.sizes or SIZES[options.command]:
        with tempfile.TemporaryDirectory() as home:
            file = Path(home, "input.csv")
            if options.command == "score":
                texts = sentences(options.corpus, 2 * size)
                FORMATS["csv"].to_file(file, {"a": str, "b": str}, zip(texts[::2], texts[1::2], strict=True))
            else:
                FORMATS["csv"].to_file(file, {"sentence": str}, zip(sentences(options.corpus, size)))
            cost = measure(Path(home), options.command, file, "--scorer", options.scorer)
            print(f"{options.command}, {size:,} rows in {file.stat().st_size / 2**20:.1f} MB: {cost}", flush=True)


if __name__ == "__main__":
    main()
