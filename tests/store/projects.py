"""A project named "p" whose pairs are known by their numbers."""

from paraphrase.core.pair import Pair
from paraphrase.store.imports import NewPair
from paraphrase.store.records import Event


def pair(n):
    return Pair(f"Ticket {n} is open.", f"We have not closed ticket {n}.")


def key(n):
    return pair(n).key()


def number(pair):
    return int(pair.a.split()[1])


def numbered(count, label=None, start=0):
    return [NewPair(pair(n), label, line=n + 1) for n in range(start, start + count)]


def fill(store, count, **settings):
    receipt = store.imports.add("p", numbered(count), source="file", annotator="importer")
    store.projects.change("p", **settings)
    return receipt


def answer(store, n, answer, annotator="ann", **details):
    return store.labels.record("p", [Event(key(n), annotator, answer, **details)])
