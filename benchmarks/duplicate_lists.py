"""The lists on which `benchmarks.duplicates` measures, each with a development list to choose limits on."""

import csv
import hashlib
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.sentences import Graph, identity
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.resources import Resources
from recipes import corpora
from recipes.mirror import mirrored

Meanings = dict[str, int]  # distinct texts in a random order; two have the same number if they are duplicates

QUORA_PAIRS = 600
QUORA_MATCH_PAIRS, QUORA_QUERIES = 1_500, 300
CLINC_REQUESTS = 6  # of each intent
SHOPS = "curekart", "sofmattress"
FAQS = "en-cdc", "de-rki", "pl-government"
NO_ANSWER = -1


class Lists(NamedTuple):
    dedupe: Meanings
    queries: Meanings
    against: Meanings


def quora(resources: Resources, split: str) -> Lists:
    """A pair that Quora did not label counts as different, which is not always so."""
    rows = [row for row in CORPORA["quora"].read(resources, split) if not row.pair.fault()]
    rows = random.Random(0).sample(rows, QUORA_MATCH_PAIRS)
    meanings = _poured(rows)
    asked = [row.pair.a for row in rows if row.label and folded(row.pair.a) != folded(row.pair.b)][:QUORA_QUERIES]
    return Lists(_poured(rows[:QUORA_PAIRS]), *_parted(meanings, asked))


def covid_qa(resources: Resources, split: str) -> Lists:
    """It has no development split, so it takes Quora's."""
    if split == "dev":
        return quora(resources, split)
    rows = CORPORA["covid-qa"].read(resources)
    meanings, faq = _poured(rows), {folded(row.pair.a) for row in rows}
    return Lists(meanings, *_parted(meanings, [text for text in meanings if folded(text) not in faq]))


def clinc150(resources: Resources, split: str) -> Lists:
    """The held-out intents. Their validation or test requests are matched against some of their training requests."""
    files, chance = resources.fetch("clinc150"), random.Random(0)

    def some(part: str) -> Meanings:
        intents = sorted(corpora.clinc_intents(files, part).items())
        return _numbered(chance.sample(texts, CLINC_REQUESTS) for name, texts in intents if corpora.is_held_out(name))

    requests = some("val" if split == "dev" else "test")
    return Lists(requests, requests, some("train"))


def stackfaq(resources: Resources, split: str) -> Lists:
    """The held-out questions' rephrasings, against the whole FAQ. For development, as many of the other questions."""
    faq = corpora.stackfaq_questions(resources.fetch("stackfaq"))
    held_out = list(filter(corpora.is_held_out, faq))
    chosen = held_out if split == "test" else random.Random(0).sample(sorted({*faq} - {*held_out}), len(held_out))
    meanings = _numbered([question, *faq[question]] if question in chosen else [question] for question in faq)
    queries, against = _parted(meanings, [text for text in meanings if text not in faq])
    return Lists({text: n for text, n in meanings.items() if text in queries or text in chosen}, queries, against)


LISTS: dict[str, Callable[[Resources, str], Lists]] = {
    "Quora": quora,
    "COVID-QA": covid_qa,
    "CLINC150": clinc150,
    "StackFAQ": stackfaq,
}


def german(split: str) -> Meanings:
    """COVID-QA's German questions with their rephrasings. Half of the questions, by their hash, are for development."""
    rows = [
        LabelledPair(Pair(row["question_1"], row["question_2"]), 1)
        for row in _records("covid-qa/eval_question_similarity_de.csv")
        if row["similar"] == "1"
        and (hashlib.sha256(row["question_1"].encode()).digest()[0] % 2 == 0) == (split == "dev")
    ]
    return _poured(rows)


def hint3(shop: str, split: str) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    """Customers' messages and the shop's examples, each with its request's number. Many messages have NO_ANSWER.

    For development, half of the examples stand for messages, and a third of the requests lose their other examples.
    """
    rows = _records(f"hint3/{shop}_train.csv")
    numbers = {name: n for n, name in enumerate(sorted({row["label"] for row in rows}))}
    examples = [(row["sentence"], numbers[row["label"]]) for row in rows]
    if split == "test":
        messages = _records(f"hint3/{shop}_test.csv")
        return [(row["sentence"], numbers.get(row["label"], NO_ANSWER)) for row in messages], examples
    random.Random(0).shuffle(examples)
    asked = [(text, n if n % 3 else NO_ANSWER) for text, n in examples[::2]]
    return asked, [(text, n) for text, n in examples[1::2] if n % 3]


def published_faq(name: str) -> list[str]:
    """A publisher lists each question once, so nearly all are distinct."""
    return [row["question"] for row in _records(f"published-faqs/{name}.csv")]


def folded(text: str) -> str:
    return identity(text.casefold())


def _records(path: str) -> list[dict[str, str]]:
    with mirrored(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _poured(rows: Sequence[LabelledPair]) -> Meanings:
    """The texts of labelled pairs as one list. Those that a chain of "same" labels joins are duplicates."""
    spellings = {folded(text): text for row in rows for text in row.pair}
    graph = Graph((key, key) for key in spellings)
    for row in rows:
        if row.label:
            graph.link(folded(row.pair.a), folded(row.pair.b))
    return _numbered([spellings[key] for key in sorted(group)] for group in graph.groups())


def _numbered(groups: Iterable[Sequence[str]]) -> Meanings:
    """Exact repeats are left out, since every method finds them."""
    found = list({folded(text): (text, n) for n, texts in enumerate(groups) for text in texts}.values())
    return dict(random.Random(0).sample(found, len(found)))


def _parted(meanings: Mapping[str, int], asked: Sequence[str]) -> tuple[Meanings, Meanings]:
    """Those of the `asked` texts that have a duplicate among the rest, and the rest."""
    keys = set(map(folded, asked))
    rest = {text: n for text, n in meanings.items() if folded(text) not in keys}
    answerable = set(rest.values())
    return {text: n for text, n in meanings.items() if text not in rest and n in answerable}, rest
