"""WordNet 3.0's structure, read from our table. Nothing in it changes after loading, so threads may share it."""

import json
import lzma
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).parent / "data" / "wordnet-3.0.json.xz"

NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"
NUMBER = "#"  # has no senses: in WordNet, 2 would be a close match for 3

# WordNet's own rules of detachment, as "ending>replacement".
_ENDINGS = {
    pos: [rule.split(">") for rule in rules.split()]
    for pos, rules in {
        NOUN: "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
        VERB: "s> ies>y es> ed>e ed> ing>e ing>",
        ADJECTIVE: "er> est> er>e est>e",
        ADVERB: "",
    }.items()
}


class Entry(NamedTuple):
    """A dictionary form and its part of speech."""

    lemma: str
    pos: str


class WordNet:
    """A sense is an index into `names`, `hypernyms` and `depths`. Only nouns and verbs have senses here."""

    def __init__(self) -> None:
        table = json.loads(lzma.decompress(TABLE.read_bytes()))
        # Tuples, because the garbage collector would walk 200,000 lists on each of its full passes.
        self.names: tuple[str, ...] = tuple(table["names"])
        self.hypernyms: tuple[tuple[int, ...], ...] = tuple(map(tuple, table["hypernyms"]))
        self.depths: tuple[int, ...] = tuple(table["depths"])  # senses on the longest path to the top, ends included
        self.derived_nouns: dict[str, dict[str, list[str]]] = table["derived_nouns"]  # the closest first
        self._senses: dict[str, dict[str, tuple[int, ...]]] = {
            pos: {lemma: tuple(senses) for lemma, senses in lemmas.items()} for pos, lemmas in table["senses"].items()
        }
        self._exceptions: dict[str, dict[str, list[str]]] = table["exceptions"]
        self._counts: dict[str, int] = table["counts"]
        self._total = sum(self._counts.values())

    def __contains__(self, entry: Entry) -> bool:
        return entry.lemma in self._senses.get(entry.pos, ())

    def senses(self, entry: Entry) -> tuple[int, ...]:
        return self._senses.get(entry.pos, {}).get(entry.lemma, ())

    def lemmatise(self, word: str, pos: str, *, inflected: bool) -> str:
        """The dictionary form of a lower-case word. `inflected` settles words such as "found", which can be both."""
        known = self._senses[pos]
        if word in known and not inflected:
            return word
        forms = self._exceptions[pos].get(word) or [
            word.removesuffix(ending) + replacement for ending, replacement in _ENDINGS[pos] if word.endswith(ending)
        ]
        # The commonest form wins, or "singing" would come from "singe".
        return max((form for form in forms if form in known), key=lambda form: self._counts.get(form, 0), default=word)

    def has_form(self, word: str) -> bool:
        """Whether a lower-case word is a lemma of any part of speech, or an inflection of one."""
        return any(Entry(self.lemmatise(word, pos, inflected=True), pos) in self for pos in _ENDINGS)

    def regular(self, word: str) -> str:
        """The base of an irregular verb or plural, such as "paid" or "mice"; any other word as it is."""
        return (self._exceptions[VERB].get(word) or self._exceptions[NOUN].get(word) or [word])[0]

    def is_attested(self, lemma: str) -> bool:
        """Whether a lemma occurs in the texts that WordNet's makers tagged."""
        return lemma in self._counts

    def rarity(self, lemma: str) -> float:
        """The log of a lemma's inverse frequency in those texts."""
        return math.log(self._total / (1 + self._counts.get(lemma, 0)))


@cache
def load_wordnet() -> WordNet:
    return WordNet()
