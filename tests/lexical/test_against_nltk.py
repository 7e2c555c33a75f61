"""Our table and Wu-Palmer against NLTK reading WordNet itself."""

import random
from functools import cache

import pytest

from paraphrase.lexicon.wordnet import Entry, load_wordnet
from paraphrase.lexicon.wu_palmer import WuPalmer
from recipes.wordnet import DEBIAN_WORDNET, nltk_wordnet
from tests.support import require

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nltk():
    require(DEBIAN_WORDNET.is_dir(), "Debian's wordnet-base")
    with nltk_wordnet() as reader:
        yield reader


@pytest.fixture(scope="module")
def ours():
    wu_palmer = WuPalmer(load_wordnet())
    return lambda a, b, pos: wu_palmer.similarities([Entry(a, pos)], [Entry(b, pos)]).item()


def senses(nltk, word, pos):
    return [lemma.synset() for lemma in nltk.lemmas(word, pos)]


def sampled_pairs(nltk, pos, count):
    """Half at random, and half close relatives, which random pairs almost never are."""
    chance = random.Random(0)
    words = sorted(word for word in nltk.all_lemma_names(pos) if word.isalpha())
    pairs = [chance.sample(words, 2) for _ in range(count // 2)]
    while len(pairs) < count:
        word = chance.choice(words)
        parents = sorted(chance.choice(senses(nltk, word, pos)).hypernyms())
        family = [name.lower() for p in parents for s in [p, *sorted(p.hyponyms())] for name in s.lemma_names()]
        if relatives := [name for name in family if name.isalpha() and name != word]:
            pairs.append([word, chance.choice(relatives)])
    return pairs


@cache
def steps_up(sense):
    return dict(sorted(sense.hypernym_distances(), key=lambda found: -found[1]))


def textbook(x, y):
    """Wu and Palmer's formula at its best over every common ancestor, from NLTK's own paths and depths."""
    up_x, up_y = steps_up(x), steps_up(y)
    meetings = [(ancestor.max_depth() + 1, up_x[ancestor] + up_y[ancestor]) for ancestor in up_x.keys() & up_y.keys()]
    if x.pos() == "v":
        meetings.append((1, sum(min(up[top] for top in s.root_hypernyms()) + 1 for s, up in ((x, up_x), (y, up_y)))))
    return max(2 * depth / (2 * depth + steps) for depth, steps in meetings)


def has_quirk(x, y):
    """NLTK picks the ancestor by its shortest depth but scores its longest, and prefers its fake root to a real one."""
    several_paths = len(x.hypernym_paths()) > 1 or len(y.hypernym_paths()) > 1
    meet_at_a_verb_top = x.pos() == "v" and len(steps_up(x).keys() & steps_up(y).keys()) == 1
    return several_paths or meet_at_a_verb_top


@pytest.mark.parametrize(("pos", "count"), [("n", 3000), ("v", 1000)])
def test_word_similarity_is_nltks_except_where_nltk_has_a_quirk(nltk, ours, pos, count):
    without_quirk = 0
    for a, b in sampled_pairs(nltk, pos, count):
        meetings = [(x, y) for x in senses(nltk, a, pos) for y in senses(nltk, b, pos)]
        assert ours(a, b, pos) == ours(b, a, pos) == pytest.approx(max(textbook(x, y) for x, y in meetings)), (a, b)
        if not any(has_quirk(x, y) for x, y in meetings):
            without_quirk += 1
            assert ours(a, b, pos) == pytest.approx(max(x.wup_similarity(y) for x, y in meetings)), (a, b)
    assert without_quirk > count / 3


def test_synonyms_score_one_although_nltk_can_give_a_sense_less_with_itself(nltk, ours):
    (sense,) = set(senses(nltk, "doggie", "n")) & set(senses(nltk, "pooch", "n"))
    dog = nltk.synset("dog.n.01")
    assert dog.wup_similarity(dog) < 1
    assert dog in sense.hypernyms()
    assert ours("doggie", "pooch", "n") == ours("dog", "dog", "n") == 1


def test_the_table_holds_wordnets_published_number_of_senses():
    assert len(load_wordnet().names) == 82_115 + 13_767 + 1  # nouns, verbs, and the sense that joins all verbs
