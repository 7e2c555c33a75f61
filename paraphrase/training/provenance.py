"""Which of a user's pairs are a public corpus's. Only corpora at hand are searched: this never starts a download."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from paraphrase.catalogue import RESOURCES
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.errors import UnavailableError
from paraphrase.resources import Resources
from paraphrase.training.holdout import sentences

Sources = dict[frozenset[str], str]  # the corpus of a pair's `sentences`, so that another copy's spelling is found too


def bars_commercial_use(corpus: str) -> bool:
    """A corpus that states no licence grants none."""
    return corpus in RESOURCES and RESOURCES[corpus].licence.startswith(("Non-commercial", "No licence"))


def benchmark_tests(resources: Resources) -> Sources:
    return _sources(resources, ((name, "test") for name in CORPORA))


def restricted_pairs(resources: Resources) -> Sources:
    names = filter(bars_commercial_use, CORPORA)
    return _sources(resources, ((name, split) for name in names for split in CORPORA[name].splits))


def _sources(resources: Resources, splits: Iterable[tuple[str, str]]) -> Sources:
    found: Sources = {}
    for corpus, split in splits:
        with suppress(UnavailableError):
            if CORPORA[corpus].is_at_hand(resources):
                found = _split(resources, corpus, split) | found  # MSRPC is named before a corpus made from it
    return found


@lru_cache(3 * len(CORPORA))
def _split(resources: Resources, corpus: str, split: str) -> Sources:
    return {sentences(row.pair): corpus for row in CORPORA[corpus].read(resources, split)}
