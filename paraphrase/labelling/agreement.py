"""How far annotators agree. "Unsure" is no opinion, so it counts as a missing answer."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from paraphrase.store.records import LABELS, Event, Item

Ratings = Mapping[str, Hashable]  # one pair's answers, by annotator


@dataclass(frozen=True)
class Kappa:
    first: str
    second: str
    pairs: int
    agreed: float
    kappa: float | None


@dataclass(frozen=True)
class Person:
    name: str
    answers: int
    unsure: int
    agreement: float | None  # of all comparisons with another person's answer on the same pair
    pace: float | None


def ratings(items: Iterable[Item]) -> list[Ratings]:
    """The pairs on which two or more people have an opinion."""
    opinions = ({vote.annotator: vote.answer for vote in item.votes if vote.answer in LABELS} for item in items)
    return [answers for answers in opinions if len(answers) > 1]


def alpha(rated: Sequence[Ratings]) -> float | None:
    """Krippendorff's alpha for nominal answers. None where it is undefined: no overlap, or only one answer used."""
    shared = [answers for answers in rated if len(answers) > 1]
    if not _varies(shared):
        return None
    from nltk.metrics.agreement import AnnotationTask

    return float(AnnotationTask(_triples(shared)).alpha())


def kappas(rated: Sequence[Ratings]) -> list[Kappa]:
    """Cohen's kappa for every two people, on the pairs that both answered."""
    shared: defaultdict[tuple[str, str], list[Ratings]] = defaultdict(list)
    for answers in rated:
        for first, second in combinations(sorted(answers), 2):
            shared[first, second].append({first: answers[first], second: answers[second]})
    return [_kappa(*names, shared[names]) for names in sorted(shared)]


def people(items: Sequence[Item]) -> list[Person]:
    votes = defaultdict(list)
    for item in items:
        for vote in item.votes:
            votes[vote.annotator].append(vote)
    agreed: Counter[str] = Counter()
    compared: Counter[str] = Counter()
    for answers in ratings(items):
        tally = Counter(answers.values())
        agreed.update({name: tally[answer] - 1 for name, answer in answers.items()})
        compared.update(dict.fromkeys(answers, len(answers) - 1))
    return [
        Person(
            name,
            answers=len(own),
            unsure=sum(vote.answer == "unsure" for vote in own),
            agreement=agreed[name] / compared[name] if compared[name] else None,
            pace=pace(own),
        )
        for name, own in sorted(votes.items())
    ]


def pace(events: Iterable[Event]) -> float | None:
    """Answers a minute, from the median time, which a break does not move."""
    seconds = [event.seconds for event in events if event.seconds]
    return 60 / statistics.median(seconds) if seconds else None


def needs_ruling(item: Item) -> bool:
    """Whether people differ on a pair, or are all unsure of it, and nobody has adjudicated."""
    answers = {vote.answer for vote in item.votes}
    return item.ruling is None and (len(answers) > 1 or "unsure" in answers)


def _kappa(first: str, second: str, shared: Sequence[Ratings]) -> Kappa:
    from nltk.metrics.agreement import AnnotationTask

    agreed = statistics.mean(answers[first] == answers[second] for answers in shared)
    kappa = AnnotationTask(_triples(shared)).kappa() if _varies(shared) else None
    return Kappa(first, second, len(shared), agreed, kappa)


def _varies(rated: Sequence[Ratings]) -> bool:
    """Where everyone always gave one answer the measures are 0/0, which nltk would report as 1."""
    return len({answer for answers in rated for answer in answers.values()}) > 1


def _triples(rated: Sequence[Ratings]) -> list[tuple[str, int, Hashable]]:
    return [(name, place, answer) for place, answers in enumerate(rated) for name, answer in answers.items()]
