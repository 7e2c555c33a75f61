"""The noun behind a verb, adjective or adverb: from CatVar or, without it, from WordNet's derivation links."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from paraphrase.errors import UnavailableError
from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Entry, WordNet
from paraphrase.resources import Resources

CATVAR = "CatVar"
DERIVATIONS = "WordNet derivations"

_PARTS_OF_SPEECH = {"N": NOUN, "V": VERB, "AJ": ADJECTIVE, "AV": ADVERB}
_NOMLEX = 8  # its bit in a word's set of sources


@dataclass(frozen=True)
class Nouns:
    """Conversions from one source alone, so that `source` accounts for every one of them."""

    source: str
    by_pos: Mapping[str, Mapping[str, str]]
    fallback_reason: str = ""

    def converts(self, entry: Entry) -> bool:
        return entry.lemma in self.by_pos.get(entry.pos, {})

    def of(self, entry: Entry) -> str:
        """The entry's noun. A noun, and a word that has none, stay as they are."""
        return self.by_pos.get(entry.pos, {}).get(entry.lemma, entry.lemma)


def load_nouns(resources: Resources, wordnet: WordNet) -> Nouns:
    try:
        path = resources.fetch("catvar")["catvar21.signed"]
    except UnavailableError as error:
        return Nouns(DERIVATIONS, wordnet.derived_nouns, str(error))
    return read_catvar(path.read_text(encoding="latin-1").splitlines(), wordnet)


def read_catvar(clusters: Iterable[str], wordnet: WordNet) -> Nouns:
    """Each cluster stands for one of its nouns that WordNet knows: NOMLEX's if any, then the best attested."""
    by_pos: dict[str, dict[str, str]] = {VERB: {}, ADJECTIVE: {}, ADVERB: {}}
    for cluster in clusters:
        members = dict(map(_member, cluster.split("#"))) if "#" in cluster else {}
        if nouns := [entry for entry in members if entry.pos == NOUN and entry in wordnet]:
            noun = max(nouns, key=lambda entry: (members[entry] & _NOMLEX, members[entry].bit_count()))
            for lemma, pos in members:
                if pos in by_pos:
                    by_pos[pos].setdefault(lemma, noun.lemma)
    return Nouns(CATVAR, by_pos)


def _member(text: str) -> tuple[Entry, int]:
    """Read `word_POS%sources`."""
    tagged, _, sources = text.rpartition("%")
    word, _, pos = tagged.rpartition("_")
    return Entry(word.lower(), _PARTS_OF_SPEECH.get(pos, "")), int(sources)
