"""The noun behind a verb, adjective or adverb, from CatVar's clusters and WordNet's derivation links."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from paraphrase.errors import UnavailableError
from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Entry, WordNet
from paraphrase.resources import Resources

CATVAR = "CatVar"
DERIVATIONS = "WordNet derivations"
REVISION = 3  # Raise it with any change to the choice of nouns: it retires cached scores.

_PARTS_OF_SPEECH = {"N": NOUN, "V": VERB, "AJ": ADJECTIVE, "AV": ADVERB}
_NOMLEX = 8  # its bit in a word's set of sources


class Noun(NamedTuple):
    lemma: str
    source: str


@dataclass(frozen=True)
class Nouns:
    source: str
    by_entry: Mapping[Entry, Noun]
    fallback_reason: str = ""

    @property
    def signature(self) -> str:
        return f"{self.source} v{REVISION}"

    def of(self, entry: Entry) -> str:
        """The entry's noun. A noun, and a word that has none, stay as they are."""
        return self.by_entry.get(entry, entry).lemma


def load_nouns(resources: Resources, wordnet: WordNet) -> Nouns:
    try:
        path = resources.fetch("catvar")["catvar21.signed"]
    except UnavailableError as error:
        return Nouns(DERIVATIONS, dict(_derivations(wordnet)), str(error))
    return read_catvar(path.read_text(encoding="latin-1").splitlines(), wordnet)


def read_catvar(clusters: Iterable[str], wordnet: WordNet) -> Nouns:
    """Each word's noun from its cluster or, where that has none to offer, from WordNet's derivation links."""
    chosen: dict[Entry, Noun] = {}
    for cluster in clusters:
        members = dict(map(_member, cluster.split("#"))) if "#" in cluster else {}
        sources = {entry.lemma: bits for entry, bits in members.items() if entry.pos == NOUN and entry in wordnet}
        marked = {noun for noun in sources if sources[noun] & _NOMLEX}
        nouns = sorted(sources, key=lambda noun: (noun in marked, sources[noun].bit_count()), reverse=True)
        for word in members:
            if word.pos == VERB:
                noun = _noun_of_verb(word, nouns, marked, wordnet)
            elif word.pos in (ADJECTIVE, ADVERB):
                noun = _noun_of_modifier(word, nouns, wordnet)
            else:
                continue
            if noun:
                chosen.setdefault(word, Noun(noun, CATVAR))
    return Nouns(CATVAR, dict(_derivations(wordnet)) | chosen)


def _noun_of_verb(verb: Entry, nouns: list[str], marked: set[str], wordnet: WordNet) -> str | None:
    """Of several nouns in NOMLEX, that of the verb's commonest senses: "composure" belongs to "compose oneself"."""
    links = _links(verb, wordnet)
    if links:  # WordNet's own noun is better than a doer, such as "testifier"
        nouns = [noun for noun in nouns if noun in links or not noun.endswith("er")]
    # "Accusal" is as close to "accuse" as "accusation" is, but nobody uses it.
    in_nomlex = [noun for noun in links if noun in marked and wordnet.is_attested(noun)]
    own = [noun for noun in nouns if noun in links]
    return next(iter(in_nomlex or own or nouns), None)


def _noun_of_modifier(word: Entry, nouns: list[str], wordnet: WordNet) -> str | None:
    """A noun that is derived from the word itself, since a cluster can be as wide as "polite" and "politician"."""
    own = [noun for noun in nouns if noun in _links(word, wordnet)]
    if own:
        return min(own, key=lambda noun: noun == word.lemma)  # "a general" is not what "general" means
    return nouns[0] if nouns and word.lemma not in wordnet.derived_nouns[word.pos] else None


def _derivations(wordnet: WordNet) -> Iterator[tuple[Entry, Noun]]:
    for pos, links in wordnet.derived_nouns.items():
        yield from ((Entry(word, pos), Noun(nouns[0], DERIVATIONS)) for word, nouns in links.items())


def _links(word: Entry, wordnet: WordNet) -> list[str]:
    """The nouns that WordNet derives from a word or, for "purely", from its adjective."""
    links = wordnet.derived_nouns
    of_adjective = links[ADJECTIVE].get(word.lemma.removesuffix("ly"), []) if word.pos == ADVERB else []
    return links[word.pos].get(word.lemma, of_adjective)


def _member(text: str) -> tuple[Entry, int]:
    """Read `word_POS%sources`."""
    tagged, _, sources = text.rpartition("%")
    word, _, pos = tagged.rpartition("_")
    return Entry(word.lower(), _PARTS_OF_SPEECH.get(pos, "")), int(sources)
