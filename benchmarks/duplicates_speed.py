"""What `dedupe` costs as a list grows, and how long one new ticket takes to match over HTTP.

    python -m benchmarks.duplicates_speed dedupe ROWS... [--dump WIKIPEDIA_DUMP]
    python -m benchmarks.duplicates_speed match

Of every ten rows, two are a pair of Quora's duplicates, two are one of its near misses, five are short sentences from
Wikipedia, and one is a row with a word dropped. So a fifth are duplicates, and Quora repeats a few more. Without
--dump the sentences are Simple English Wikipedia's, from the mirror.
"""

import argparse
import os
import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import requests

from benchmarks.commands import measure
from benchmarks.duplicate_lists import covid_qa
from paraphrase.api.workspace import current_workspace
from paraphrase.core.progress import silent
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.files.writer import FORMATS
from paraphrase.wikipedia import dumps
from recipes.mirror import mirrored
from tests.access.api import serving_api

SHORT_SENTENCE = re.compile(r"(?<=\. )[A-Z][\w ,']{30,70}\.")
TICKETS, WARM_UP = 60, 20


def mixed_list(dump: Path | None, size: int) -> list[str]:
    chance, resources = random.Random(0), current_workspace().resources
    quora = [row for split in ("dev", "test") for row in CORPORA["quora"].read(resources, split)]
    same, different = ([row.pair for row in quora if row.label == label] for label in (1, 0))
    sentences, rows = _sentences(dump), list[str]()
    for duplicates, near_miss in islice(zip(same, different, strict=False), size // 10):
        ten = [*duplicates, *near_miss, *islice(sentences, 5)]
        words = ten[-1].split()
        del words[chance.randrange(len(words))]
        rows += [*ten, " ".join(words)]
    if len(rows) != size:
        raise SystemExit("Give a multiple of ten up to 100,000, and a dump with half as many short sentences.")
    return chance.sample(rows, size)


def _sentences(dump: Path | None) -> Iterator[str]:
    seen, files = set(), [dump] if dump else sorted(mirrored("wikipedia/simple-2021").glob("*.parquet"))
    for _, text in (article for file in files for article in dumps.read(file, silent)):
        for sentence in SHORT_SENTENCE.findall(text)[:3]:
            if sentence not in seen:
                seen.add(sentence)
                yield sentence


def time_dedupe(dump: Path | None, size: int) -> None:
    """The whole command, in an empty home."""
    with tempfile.TemporaryDirectory() as home:
        table, log = Path(home, "list.csv"), Path(home, "log")
        FORMATS["csv"].to_file(table, {"id": int, "text": str}, enumerate(mixed_list(dump, size)))
        with log.open("w") as file:
            cost = measure(Path(home), "dedupe", table, "--output", Path(home, "clean.csv"), log=file)
        print(f"{cost}. {log.read_text().splitlines()[-1]}", flush=True)


def time_match() -> None:
    """Tickets that were never seen, one a request, against COVID-QA's questions as a stored list."""
    _, tickets, faq = covid_qa(current_workspace().resources, "test")
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, PARAPHRASE_HOME=home, PARAPHRASE_DATABASE_URL=""),
        serving_api(current_workspace()) as url,
    ):
        requests.put(f"{url}/lists/faq", json={"rows": list(faq)}).raise_for_status()
        seconds = []
        for ticket in islice(tickets, WARM_UP + TICKETS):
            body = {"rows": [f"Hi. {ticket}"], "against": "faq"}  # the corpus's own pairs have committed scores
            began = time.perf_counter()
            requests.post(f"{url}/match", json=body).raise_for_status()
            seconds.append(time.perf_counter() - began)
    deciles = statistics.quantiles(seconds[WARM_UP:], n=10)
    print(f"One ticket: median {deciles[4] * 1e3:.0f} ms, and nine in ten within {deciles[8] * 1e3:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    tasks = parser.add_subparsers(dest="task", required=True)
    tasks.add_parser("match")
    dedupe = tasks.add_parser("dedupe")
    dedupe.add_argument("--dump", type=Path)
    dedupe.add_argument("rows", type=int, nargs="+")
    options = parser.parse_args()
    if options.task == "match":
        time_match()
    else:
        for size in options.rows:
            time_dedupe(options.dump, size)


if __name__ == "__main__":
    main()
