"""The named corpora: their splits, their question, and where their files come from."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from paraphrase.core.decision import Question
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora import readers
from paraphrase.corpora.readers import Files
from paraphrase.errors import InputError, UnavailableError
from paraphrase.resources import Resources


@dataclass(frozen=True)
class Corpus:
    name: str
    title: str
    splits: tuple[str, ...]
    reader: Callable[[Files, str], list[LabelledPair]]
    built_in: bool = False  # our own model-labelled pairs; the others are the download of the same name
    question: Question = "point"
    balanced: bool = False  # its figure is the mean of the two answers' accuracies

    def is_at_hand(self, resources: Resources) -> bool:
        return self.built_in or resources.has(self.name)

    def read(self, resources: Resources, split: str = "test") -> list[LabelledPair]:
        if split not in self.splits:
            raise InputError(f"{self.name} has no split named {split!r}. Choose from {', '.join(self.splits)}.")
        return self.reader({} if self.built_in else resources.fetch(self.name), split)


CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus("msrpc", "MSRPC", ("dev", "test", "train"), readers.msrpc),
        Corpus("pit", "Twitter (PIT)", ("dev", "test", "train"), readers.pit),
        Corpus("paws", "PAWS", ("dev", "test", "train"), readers.paws),
        Corpus("trec9", "TREC-9", ("dev", "test"), readers.trec9),
        Corpus("sample", "Sample", ("dev", "test"), readers.sample, built_in=True),
        Corpus("everyday", "Everyday edits", ("test",), readers.everyday, built_in=True),
        Corpus("mrpc-r1", "MRPC-R1", ("dev", "test"), readers.mrpc_r1, question="facts", balanced=True),
        Corpus("condaqa", "CondaQA", ("dev", "test", "train"), readers.condaqa, question="facts", balanced=True),
        Corpus("iterater", "IteraTeR", ("dev", "test", "train"), readers.iterater, question="facts", balanced=True),
        Corpus("pawsx", "PAWS-X", ("test",), readers.pawsx, question="facts", balanced=True),
        Corpus("quora", "Quora", ("dev", "test"), readers.quora, question="request", balanced=True),
        Corpus("covid-qa", "COVID-QA", ("test",), readers.covid_qa, question="request", balanced=True),
        Corpus("paraquality", "ParaQuality", ("test",), readers.paraquality, question="request", balanced=True),
    )
}
# The corpora on which the papers' scorers and `neural` are all measured.
POINT_CORPORA = {name: corpus for name, corpus in CORPORA.items() if corpus.question == "point"}


def is_test_pair(resources: Resources, pair: Pair) -> bool:
    """Whether a test split holds this pair. Only corpora at hand are searched: this never starts a download."""
    for corpus in CORPORA.values():
        with suppress(UnavailableError):
            if corpus.is_at_hand(resources) and pair.key() in _test_keys(resources, corpus):
                return True
    return False


@lru_cache(len(CORPORA))
def _test_keys(resources: Resources, corpus: Corpus) -> frozenset[str]:
    return frozenset(row.pair.key() for row in corpus.read(resources, "test"))
