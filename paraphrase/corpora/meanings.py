"""Pairs whose relation is known, from our own model-labelled groups and from corpora that allow commercial use.

A group in data/meanings-*.txt is an anchor and its variants, each behind one of `MARKS`.
"""

import random
import re
from collections.abc import Iterator
from itertools import combinations, cycle
from typing import Literal, NamedTuple

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.sentences import likeness
from paraphrase.corpora import others
from paraphrase.corpora.benchmarks import CORPORA, DATA
from paraphrase.resources import Resources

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

_ASIDE = re.compile(r" \( [^()]{6,60} \)| , (?:who|which|where|including) [^,]{8,80}(?: ,|(?= \.$))| (?:in|on) \d{4}\b")


class Group(NamedTuple):
    number: int  # in its file
    anchor: str
    variants: list[tuple[str, str]]  # a mark and a text


class Related(NamedTuple):
    pair: Pair
    relation: Relation | None  # None where the source does not say
    same_request: int | None


def blocks(files: str, split: str) -> Iterator[tuple[int, list[str]]]:
    """Each block of lines in these data files, with its number in its file. Every twelfth is dev."""
    for path in sorted(DATA.glob(files)):
        for n, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            if (n % 12 == 0) == (split == "dev"):
                yield n, block.splitlines()


def groups(split: str) -> Iterator[Group]:
    for n, (anchor, *lines) in blocks("meanings-*.txt", split):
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


def from_labels(rows: list[LabelledPair]) -> list[Related]:
    """For corpora whose "different" is different under every question."""
    return [Related(row.pair, "same" if row.label else "not the same", row.label) for row in rows]


def paws(resources: Resources) -> list[Related]:
    """PAWS's training pairs, less any that shares a sentence with the rows of PAWS-X that are tested."""
    tested = _tested_sentences(resources)
    return from_labels(
        [row for row in CORPORA["paws"].read(resources, "train") if tested.isdisjoint(map(likeness, row.pair))]
    )


def translated_paws(resources: Resources) -> list[LabelledPair]:
    """Each untested row of PAWS-X once: the languages take turns, and so does a first sentence in English."""
    tested = _tested_sentences(resources)
    rows = [
        row for row in others.pawsx_rows(resources.fetch("pawsx")) if tested.isdisjoint(map(likeness, row[0]["en"]))
    ]
    languages = cycle((first, second) for second in others.PAWSX_LANGUAGES for first in (second, "en"))
    return [
        LabelledPair(Pair(pairs[first].a, pairs[second].b), label)
        for (pairs, label), (first, second) in zip(rows, languages, strict=False)
    ]


def _tested_sentences(resources: Resources) -> set[str]:
    tested = others.pawsx_rows(resources.fetch("pawsx"))[-others.PAWSX_TEST_ROWS :]
    return {likeness(text) for pairs, _ in tested for text in pairs["en"]}


def edited(paraphrases: list[Related]) -> Iterator[Related]:
    """Real sentences that meant the same until one lost an aside, or had a digit of one figure changed."""
    chance = random.Random(0)
    for (a, b), relation, _ in paraphrases:
        if relation != "same":
            continue
        if _ASIDE.search(b):
            yield Related(Pair(a, _ASIDE.sub("", b, count=1)), "a says more", None)
        elif figures := [found for found in re.finditer(r"\b\d+\b", b) if found[0] in a]:
            place = chance.randrange(*chance.choice(figures).span())
            digit = chance.choice([digit for digit in "123456789" if digit != b[place]])
            yield Related(Pair(a, b[:place] + digit + b[place + 1 :]), "contradiction", 0)


def inferences(resources: Resources) -> list[Related]:
    """Minimally edited captions, which rehearse what the base model knew. Only their first direction is known."""
    relations: dict[str, Relation] = {
        "entailment": "a says more",
        "neutral": "neither",
        "contradiction": "contradiction",
    }
    rows = others.counterfactual_snli(resources.fetch("counterfactual-snli"), "train")
    return [Related(pair, relations[label], None) for pair, label in rows]
