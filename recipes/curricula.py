"""The pairs that `strict`, `intent` and `multilingual` learn from. All of them allow commercial use."""

import random
from dataclasses import replace
from itertools import cycle, pairwise

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.core.sentences import likeness
from paraphrase.corpora import meanings, readers
from paraphrase.corpora.benchmarks import CORPORA
from paraphrase.corpora.meanings import Related, Relation, edits
from paraphrase.resources import Resources
from paraphrase.training.examples import development_pairs
from recipes import corpora, rule_edits, topics
from recipes.lessons import Lesson, as_written, directed
from recipes.policy_edits import policy_edits

DRAWN_TOPICS = 120
LONGEST = 700  # characters of a pair; the few longer ones would cost as much as all the rest
TRANSLATED_DEVELOPMENT = 240


def english(resources: Resources) -> list[Lesson]:
    """Both questions at once. A change of word order is what a network learns slowest, so PAWS comes twice."""
    chance, own = random.Random(0), meanings.written("train")
    reordered = as_written(paws(resources))
    rows = [
        *real_edits(resources),
        *rule_edits.edited(each=140),
        *unlabelled(resources),
        *chance.sample(own, 5_000),
        *chance.sample(rule_edits.with_shall(own), 300),
        *chance.sample(from_labels(edits("train")), 1_800),
        *chance.sample(from_labels(corpora.semantoneg(resources.fetch("semantoneg"))), 200),
        *chance.sample(requests(resources, hard=True), 5_000),
        *chance.sample(requests(resources, hard=False), 6_000),
    ]
    swapped = [lesson._replace(pair=lesson.pair.swapped()) for lesson in reordered[:3_000]]
    return directed(rows) + reordered + swapped + as_written(chance.sample(inferences(resources), 1_000))


def translated(resources: Resources) -> list[Lesson]:
    """PAWS-X only reorders words. English pairs teach the other changes, and the base carries them across."""
    chance = random.Random(3)
    rows = [
        *from_labels(translated_paws(resources)[TRANSLATED_DEVELOPMENT:]),
        *paws(resources)[-600:],
        *chance.sample(real_edits(resources), 900),
        *rule_edits.edited(each=30),
        *chance.sample(meanings.written("train"), 700),
    ]
    return directed(rows)


def edits_development(resources: Resources) -> list[LabelledPair]:
    policies = [replace(row, pair=readers.edited_sentences(row.pair)) for row in policy_edits("dev")]
    rows = [*development_pairs(resources, "condaqa"), *development_pairs(resources, "iterater"), *policies]
    return _balanced(rows) + development_pairs(resources, "paws")[:100]


def requests_development(resources: Resources) -> list[LabelledPair]:
    return _balanced(development_pairs(resources, "quora")[:1_500])


def translated_development(resources: Resources) -> list[LabelledPair]:
    return _balanced(translated_paws(resources)[:TRANSLATED_DEVELOPMENT] + edits_development(resources)[::3])


def _balanced(rows: list[LabelledPair]) -> list[LabelledPair]:
    """As many of each answer, so that one half favours neither."""
    rows = random.Random(0).sample(rows, len(rows))
    same, different = ([row for row in rows if row.label == label] for label in (1, 0))
    return [row for both in zip(same, different, strict=False) for row in both]


def real_edits(resources: Resources) -> list[Related]:
    """People's edits. A third of the revisions come again as the few words round the edit, as the scorer asks them."""
    negations, revisions = (from_labels(CORPORA[name].read(resources, "train")) for name in ("condaqa", "iterater"))
    windows = [row._replace(pair=rule_edits.window(row.pair, words=2)) for row in revisions[::3]]
    rows = [row._replace(same_request=None) for row in negations + revisions + windows]
    return [row for row in rows if len(row.pair.a + row.pair.b) <= LONGEST and not row.pair.fault()]


def unlabelled(resources: Resources) -> list[Related]:
    """People's rewrites whose answer nobody checked. On these a network is held to its base model's answer."""
    splits = readers.tab_separated(resources.fetch("wikisplit")["tune.tsv"])[:600]
    revisions = [row.pair for row in readers.iterater_edits(resources.fetch("iterater"), "train") if row.label is None]
    pairs = [Pair(whole, parts.replace("<::::> ", "")) for whole, parts in splits] + revisions[:900]
    return [Related(pair, None, None) for pair in pairs if len(pair.a + pair.b) <= LONGEST]


def requests(resources: Resources, *, hard: bool) -> list[Related]:
    own = topics.written("train")
    unrelated = [Related(Pair(one[0][0], other[-1][-1]), "neither", 0) for one, other in pairwise(own)]
    return [*topics.related(own + topics.drawn(resources, DRAWN_TOPICS), hard=hard), *unrelated]


def from_labels(rows: list[LabelledPair]) -> list[Related]:
    """For corpora whose "different" is different under every question."""
    return [Related(row.pair, "same" if row.label else "not the same", row.label) for row in rows]


def paws(resources: Resources) -> list[Related]:
    """PAWS's training pairs, less any that shares a sentence with the rows of PAWS-X that are tested."""
    tested = _tested_sentences(resources)
    rows = CORPORA["paws"].read(resources, "train")
    return from_labels([row for row in rows if tested.isdisjoint(map(likeness, row.pair))])


def translated_paws(resources: Resources) -> list[LabelledPair]:
    """Each untested row of PAWS-X once: the languages alternate, and so does a first sentence in English."""
    tested = _tested_sentences(resources)
    rows = readers.pawsx_rows(resources.fetch("pawsx"))
    untested = [(pairs, label) for pairs, label in rows if tested.isdisjoint(map(likeness, pairs["en"]))]
    languages = cycle((first, second) for second in readers.PAWSX_LANGUAGES for first in (second, "en"))
    return [
        LabelledPair(Pair(pairs[first].a, pairs[second].b), label)
        for (pairs, label), (first, second) in zip(untested, languages, strict=False)
    ]


def inferences(resources: Resources) -> list[Related]:
    """Minimally edited captions, which rehearse what the base model knew. Only their first direction is known."""
    relations: dict[str, Relation] = {
        "entailment": "a says more",
        "neutral": "neither",
        "contradiction": "contradiction",
    }
    rows = corpora.counterfactual_snli(resources.fetch("counterfactual-snli"), "train")
    return [Related(pair, relations[label], None) for pair, label in rows]


def _tested_sentences(resources: Resources) -> set[str]:
    tested = readers.pawsx_rows(resources.fetch("pawsx"))[-readers.PAWSX_TEST_ROWS :]
    return {likeness(text) for pairs, _ in tested for text in pairs["en"]}
