"""Our own model-labelled groups of related texts, which retraining rehearses.

A group in data/meanings-*.txt is an anchor and its variants, each behind one of `MARKS`.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Literal, NamedTuple

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.readers import DATA

Relation = Literal["same", "a says more", "b says more", "contradiction", "neither", "not the same"]

MARKS: dict[str, tuple[Relation, int]] = {
    "=": ("same", 1),
    "+": ("b says more", 1),  # by a minor detail
    "-": ("a says more", 1),
    "~": ("neither", 1),  # the same request, put quite differently
    ">": ("b says more", 0),  # in a way that needs another answer
    "<": ("a says more", 0),
    "!": ("contradiction", 0),
    "#": ("neither", 0),  # the same subject, and another fact or question
}


class Group(NamedTuple):
    number: int  # in its file
    anchor: str
    variants: list[tuple[str, str]]  # a mark and a text


class Related(NamedTuple):
    pair: Pair
    relation: Relation | None  # None where the source does not say
    same_request: int | None


def blocks(files: Iterable[Path], split: str) -> Iterator[tuple[int, list[str]]]:
    """Each block of lines in these data files, with its number in its file. Every twelfth is dev."""
    for path in sorted(files):
        for n, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            if (n % 12 == 0) == (split == "dev"):
                yield n, block.splitlines()


def groups(split: str) -> Iterator[Group]:
    for n, (anchor, *lines) in blocks(DATA.glob("meanings-*.txt"), split):
        yield Group(n, anchor, [(line[0], line[2:]) for line in lines])


def written(split: str) -> list[Related]:
    """Each variant of our groups, against the anchor and against each faithful rewording of it."""
    found, previous = [], ""
    for number, anchor, variants in groups(split):
        alike = [anchor, *(text for mark, text in variants if mark == "=")]
        found += [Related(Pair(a, b), *MARKS["="]) for a, b in combinations(alike, 2)]
        found += [Related(Pair(a, b), *MARKS[mark]) for mark, b in variants if mark != "=" for a in alike]
        if number > 1 and number % 6 == 1:  # the base model thinks that any two unrelated texts contradict each other
            found.append(Related(Pair(anchor, previous), "neither", 0))
        previous = anchor
    return found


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
