"""WordNet sentence similarity, ours against a plain loop over NLTK: `python -m benchmarks.wordnet_speed [PAIRS]`.

Both get the same tagged and lemmatised words of MSRPC's development pairs, on one thread, with cold caches. Names are
left among the words, so no model is needed. Loading WordNet is timed apart.
"""

import sys
from collections.abc import Sequence
from time import process_time
from typing import Any

import numpy as np

from paraphrase.api.workspace import Workspace
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.lexicon.wordnet import NOUN, VERB, WordNet
from paraphrase.lexicon.wu_palmer import WuPalmer, best_match_mean
from paraphrase.scorers.lexical import match_words
from paraphrase.text.sentence import Word
from recipes.wordnet import nltk_wordnet


def nltk_words(reader: Any, a: Word, b: Word) -> float:
    if a.pos != b.pos or a.lemma == b.lemma:
        return float(a.entry == b.entry)
    senses_a, senses_b = reader.synsets(a.lemma, a.pos), reader.synsets(b.lemma, b.pos)
    return max((x.wup_similarity(y) or 0.0 for x in senses_a for y in senses_b), default=0.0)


def nltk_sentences(reader: Any, a: Sequence[Word], b: Sequence[Word]) -> float:
    return best_match_mean(np.array([[nltk_words(reader, x, y) for y in b] for x in a]))


def main(count: int = 408) -> None:
    workspace = Workspace()
    pairs = [
        [[word for word in workspace.analyser.analyse(text).words if word.pos in (NOUN, VERB)] for text in each.pair]
        for each in CORPORA["msrpc"].read(workspace.resources, "dev")[:count]
    ]

    began = process_time()
    wu_palmer = WuPalmer(WordNet())
    loaded = process_time()
    ours = [match_words(wu_palmer, a, b).score for a, b in pairs]
    our_load, our_time = loaded - began, process_time() - loaded

    began = process_time()
    with nltk_wordnet() as reader:
        loaded = process_time()
        theirs = [nltk_sentences(reader, a, b) for a, b in pairs]
        their_load, their_time = loaded - began, process_time() - loaded

    print(f"{len(pairs)} pairs; scores differ by {np.abs(np.subtract(ours, theirs)).mean():.4f} on average")
    print(f"nltk  {1000 * their_time / len(pairs):8.3f} ms a pair, after {their_load:.1f} s of loading")
    print(f"ours  {1000 * our_time / len(pairs):8.3f} ms a pair, after {our_load:.1f} s of loading")
    print(f"ratio {their_time / our_time:.0f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
