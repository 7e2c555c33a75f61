"""Rebuild the WordNet table from Debian's `wordnet-base`: `python -m recipes.wordnet`."""

import json
import lzma
import shutil
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from paraphrase.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, TABLE, VERB

DEBIAN_WORDNET = Path("/usr/share/wordnet")

_FILES = {NOUN: "noun", VERB: "verb", ADJECTIVE: "adj", ADVERB: "adv"}
_LEXICOGRAPHER_FILES = 45
_PEOPLE = "18"  # the number of the lexicographer file noun.person
_LICENCE_LINES = 29


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Mapping to other versions of WordNet needs a download."""


@contextmanager
def nltk_wordnet() -> Iterator[Any]:
    """NLTK's reader over a private copy of Debian's files, which lack the `lexnames` that it insists on."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        root = Path(shutil.copytree(DEBIAN_WORDNET, Path(folder) / "wordnet"))
        (root / "lexnames").write_text("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
        nltk.data.path.append(folder)
        try:
            yield _Reader(str(root), None)
        finally:
            nltk.data.path.remove(folder)


def _taxonomy(reader: Any) -> dict[str, Any]:
    """Verbs have hundreds of tops. As in NLTK, one more sense joins them, and adds nothing to their depth."""
    synsets = [*reader.all_synsets(NOUN), *reader.all_synsets(VERB)]
    index = {synset: n for n, synset in enumerate(synsets)}
    hypernyms = [sorted(index[parent] for parent in s.hypernyms() + s.instance_hypernyms()) for s in synsets]
    for synset, parents in zip(synsets, hypernyms, strict=True):
        if synset.pos() == VERB and not parents:
            parents.append(len(synsets))
    senses = {
        pos: {
            word: list(dict.fromkeys(index[x.synset()] for x in reader.lemmas(word, pos))) if pos in "nv" else []
            for word in _words(reader, pos)
        }
        for pos in _FILES
    }
    return {
        "names": [*(synset.name() for synset in synsets), "any verb"],
        "hypernyms": [*hypernyms, []],
        "depths": [*(synset.max_depth() + 1 for synset in synsets), 1],
        "senses": senses,
    }


def _words(reader: Any, pos: str) -> list[str]:
    """Lemmas of several words are left out: no token can match them."""
    return sorted(word for word in reader.all_lemma_names(pos) if "_" not in word)


def _linked_nouns(lemma: Any) -> Iterator[Any]:
    for linked in sorted(lemma.derivationally_related_forms() + lemma.pertainyms()):
        if linked.synset().pos() == NOUN:
            yield linked
        elif lemma.synset().pos() == ADVERB and linked.synset().pos() != ADVERB:
            yield from _linked_nouns(linked)


def _derived_nouns(reader: Any, pos: str) -> dict[str, list[str]]:
    """Each word's nouns but its doers ("founder"), by their number of links. Commoner senses count for more."""
    nouns = {}
    for word in _words(reader, pos):
        votes: dict[str, float] = defaultdict(float)
        for rank, lemma in enumerate(reader.lemmas(word, pos), 1):
            for noun in _linked_nouns(lemma):
                name = noun.name().lower()
                doer = noun.synset().lexname() == _PEOPLE or (name != word and name.endswith(("er", "or")))
                if "_" not in name and not doer:
                    votes[name] += 1 / rank
        if votes:
            nouns[word] = sorted(votes, key=lambda name: (-votes[name], name))
    return nouns


def _lines(name: str) -> list[list[str]]:
    return [line.split() for line in (DEBIAN_WORDNET / name).read_text().splitlines()]


def _counts() -> dict[str, int]:
    counts: Counter[str] = Counter()
    for sense_key, _, count in _lines("cntlist.rev"):
        counts[sense_key.partition("%")[0]] += int(count)
    return {lemma: count for lemma, count in counts.items() if "_" not in lemma}


def main() -> None:
    with nltk_wordnet() as reader:
        table = _taxonomy(reader)
        table["derived_nouns"] = {pos: _derived_nouns(reader, pos) for pos in (VERB, ADJECTIVE, ADVERB)}
    table["exceptions"] = {pos: {word: bases for word, *bases in _lines(f"{name}.exc")} for pos, name in _FILES.items()}
    table["counts"] = _counts()
    TABLE.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":")).encode()))
    notice = (" ".join(words[1:]) for words in _lines("data.adv")[:_LICENCE_LINES])
    TABLE.with_name("LICENSE").write_text("\n".join(notice) + "\n")


if __name__ == "__main__":
    main()
