"""The named corpora, each read into labelled pairs by split."""

import csv
import random
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from paraphrase.core.decision import Question
from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora import others
from paraphrase.corpora.others import Files, tab_separated
from paraphrase.errors import InputError, UnavailableError
from paraphrase.files.labels import pit_judgement
from paraphrase.resources import Resources

DATA = Path(__file__).parent / "data"
PAWS_TRAINING_PAIRS = 7_000
TREC_SEED = 9
TREC_HELD_OUT = 0.7


def _msrpc(files: Files, split: str) -> list[LabelledPair]:
    """The development split is GLUE's 408 pairs, taken out of the training file."""
    rows = tab_separated(files["msr_paraphrase_test.txt" if split == "test" else "msr_paraphrase_train.txt"])[1:]
    if split != "test":
        development = {tuple(ids) for ids in tab_separated(files["dev_ids.tsv"])}
        rows = [row for row in rows if ((row[1], row[2]) in development) == (split == "dev")]
    return [LabelledPair(Pair(a, b), int(label), f"{a_id}-{b_id}") for label, a_id, b_id, a, b in rows]


def _pit(files: Files, split: str) -> list[LabelledPair]:
    if split == "train":
        with files["train.csv"].open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))[1:]
        return [LabelledPair(Pair(a, b), int(label), str(n)) for n, (a, b, label) in enumerate(rows, 1)]
    pairs = []
    for n, (_, topic, a, b, cell, *_) in enumerate(tab_separated(files[f"{split}.data"]), 1):
        label, grade = pit_judgement(cell)
        pairs.append(LabelledPair(Pair(a, b), label, str(n), topic, grade))
    return pairs


def _paws(files: Files, split: str) -> list[LabelledPair]:
    """PAWS's own training file is not downloaded: its development file is cut into train and dev."""
    rows = tab_separated(files["test.tsv" if split == "test" else "dev.tsv"])[1:]
    part = {"train": slice(PAWS_TRAINING_PAIRS), "dev": slice(PAWS_TRAINING_PAIRS, None), "test": slice(None)}[split]
    return [LabelledPair(Pair(a, b), int(label), id) for id, a, b, label in rows[part]]


def trec9_sets(path: Path) -> list[list[tuple[str, str]]]:
    """Each original question followed by its variants, as (number, text)."""
    blocks = path.read_text(encoding="latin-1").split("Orig:")[1:]
    return [re.findall(r"^\s*(\d+)\.\s+(.*\S)", block, re.MULTILINE) for block in blocks]


def _trec9(files: Files, split: str) -> list[LabelledPair]:
    """Each variant with its own original (same), and with another set's original from the same split (different)."""
    chance = random.Random(TREC_SEED)
    sets = trec9_sets(files["trec9variants"])
    chance.shuffle(sets)
    held_out = round(TREC_HELD_OUT * len(sets))
    sets = sets[:held_out] if split == "test" else sets[held_out:]
    pairs = []
    for original, *variants in sets:
        strangers = [other[0] for other in sets if other[0] != original]
        for number, variant in variants:
            for label, (other_number, other) in ((1, original), (0, chance.choice(strangers))):
                pairs.append(LabelledPair(Pair(other, variant), label, f"{other_number}-{number}"))
    return pairs


def _sample(_: Files, split: str) -> list[LabelledPair]:
    rows = enumerate(tab_separated(DATA / "sample.tsv")[1:], 1)
    return [
        LabelledPair(Pair(a, b), int(label), str(n), topic) for n, (part, topic, a, b, label) in rows if part == split
    ]


def _everyday(_: Files, split: str) -> list[LabelledPair]:
    rows = enumerate(tab_separated(DATA / "everyday.tsv")[1:], 1)
    return [LabelledPair(Pair(a, b), int(label), str(n), f"{level}: {kind}") for n, (kind, level, a, b, label) in rows]


def edits(split: str) -> list[LabelledPair]:
    """Our training pairs. A group is an anchor, its paraphrases (=) and its near misses (!); every tenth is dev."""
    pairs = []
    for path in sorted(DATA.glob("edits-*.txt")):
        for n, group in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            if (n % 10 == 0) != (split == "dev"):
                continue
            anchor, *lines = group.splitlines()
            same, different = ([line[2:] for line in lines if line[0] == mark] for mark in "=!")
            positives = list(combinations([anchor, *same], 2))
            if n % 12 == 1:
                positives.append((anchor, anchor))
            negatives = [
                *((anchor, text) for text in different),
                (same[n % len(same)], different[n // 2 % len(different)]),
            ]
            for label, texts in ((1, positives), (0, negatives)):
                pairs += [LabelledPair(Pair(a, b), label, topic=path.stem) for a, b in texts]
    return pairs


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
        Corpus("msrpc", "MSRPC", ("dev", "test", "train"), _msrpc),
        Corpus("pit", "Twitter (PIT)", ("dev", "test", "train"), _pit),
        Corpus("paws", "PAWS", ("dev", "test", "train"), _paws),
        Corpus("trec9", "TREC-9", ("dev", "test"), _trec9),
        Corpus("sample", "Sample", ("dev", "test"), _sample, built_in=True),
        Corpus("everyday", "Everyday edits", ("test",), _everyday, built_in=True),
        Corpus("mrpc-r1", "MRPC-R1", ("dev", "test"), others.mrpc_r1, question="facts", balanced=True),
        Corpus("condaqa", "CondaQA", ("dev", "test", "train"), others.condaqa, question="facts", balanced=True),
        Corpus("iterater", "IteraTeR", ("dev", "test", "train"), others.iterater, question="facts", balanced=True),
        Corpus("pawsx", "PAWS-X", ("test",), others.pawsx, question="facts", balanced=True),
        Corpus("quora", "Quora", ("dev", "test"), others.quora, question="request", balanced=True),
        Corpus("covid-qa", "COVID-QA", ("test",), others.covid_qa, question="request", balanced=True),
        Corpus("paraquality", "ParaQuality", ("test",), others.paraquality, question="request", balanced=True),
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
