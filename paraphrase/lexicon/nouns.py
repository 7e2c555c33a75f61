"""The noun behind a verb, adjective or adverb, from CatVar's clusters and WordNet's derivation links."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from paraphrase.errors import UnavailableError
from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Entry, WordNet
from paraphrase.resources import Resources

CATVAR = "CatVar"
DERIVATIONS = "WordNet derivations"
REVISION = 2  # Raise it with any change to the choice of nouns: it retires cached scores.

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
    """Of its cluster's nouns a word gets one that is derived from it, if any: NOMLEX's, else the best attested.

    A cluster can be as wide as "polite" and "politician", and many an adverb is in none: there WordNet's link serves.
    """
    derived, chosen = dict(_derivations(wordnet)), dict[Entry, Noun]()
    for cluster in clusters:
        members = dict(map(_member, cluster.split("#"))) if "#" in cluster else {}
        nouns = [entry for entry in members if entry.pos == NOUN and entry in wordnet]
        nouns.sort(key=lambda noun: (members[noun] & _NOMLEX, members[noun].bit_count()), reverse=True)
        for word in members:
            if nouns and word.pos in wordnet.derived_nouns:
                own = [noun for noun in nouns if noun.lemma in _links(word, wordnet)]
                if word.pos != VERB:  # "a general" is not what "general" means
                    own.sort(key=lambda noun: noun.lemma == word.lemma)
                if own or word.pos == VERB or word not in derived:
                    chosen.setdefault(word, Noun((own or nouns)[0].lemma, CATVAR))
    return Nouns(CATVAR, derived | chosen)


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
