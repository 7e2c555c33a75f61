import numpy as np
import pytest

from paraphrase.lexicon.nouns import read_catvar
from paraphrase.lexicon.wordnet import Entry, load_wordnet
from paraphrase.lexicon.wu_palmer import best_match_mean
from paraphrase.resources import Resources
from paraphrase.scorers.lexical import words_of
from paraphrase.text.analyser import Analyser


def test_best_match_mean_averages_both_directions():
    assert best_match_mean(np.array([[1, 0.5, 0], [0.2, 0.4, 0.3]])) == pytest.approx((1.4 / 2 + 1.8 / 3) / 2)
    assert best_match_mean(np.empty((0, 3))) == 0


def test_dog_and_cat_meet_at_carnivore_as_in_nltks_manual(analyser):
    dog, cat = Entry("dog", "n"), Entry("cat", "n")
    assert analyser.wu_palmer.similarities([dog], [cat]).item() == pytest.approx(0.857, abs=0.001)
    assert analyser.wu_palmer.kinship(dog, cat) == ("dog.n.01", "cat.n.01", "carnivore.n.01")


def test_a_word_outside_wordnet_matches_only_itself_and_nouns_never_match_verbs(analyser):
    entries = [Entry("zzyzx", "n"), Entry("run", "n"), Entry("run", "v"), Entry("2", "#"), Entry("3", "#")]
    assert (analyser.wu_palmer.similarities(entries, entries) == np.eye(5)).all()
    assert analyser.wu_palmer.kinship(*entries[1:3]) is None


@pytest.mark.parametrize(
    ("word", "pos", "inflected", "lemma"),
    [
        ("found", "v", True, "find"),
        ("found", "v", False, "found"),
        ("founded", "v", True, "found"),
        ("singing", "v", True, "sing"),
        ("hoping", "v", True, "hope"),
        ("mice", "n", True, "mouse"),
        ("news", "n", False, "news"),
        ("bigger", "a", True, "big"),
    ],
)
def test_lemmatising(word, pos, inflected, lemma):
    assert load_wordnet().lemmatise(word, pos, inflected=inflected) == lemma


def test_a_cluster_stands_for_a_noun_in_wordnet_nomlex_first_then_most_sources():
    clusters = ["act_V%1#actor_N%7#action_N%8#actzz_N%15", "sad_AJ%1#sadly_AV%1#sadism_N%64#sadness_N%3", "go_V%1"]
    nouns = read_catvar(clusters, load_wordnet())
    found = [nouns.of(Entry(*entry)) for entry in [("act", "v"), ("sadly", "r"), ("go", "v"), ("actor", "n")]]
    assert found == ["action", "sadness", "going", "actor"]


def test_catvar_gives_the_papers_nouns(catvar_analyser):
    sentence = catvar_analyser.analyse("They devote it to converting what enhances it.")
    assert [sentence.noun(word) for word in sentence.words] == ["devotion", "conversion", "enhancement"]
    assert (catvar_analyser.nouns.source, catvar_analyser.nouns.fallback_reason) == ("CatVar", "")


@pytest.mark.parametrize(
    ("verb", "noun"),
    [
        ("compose", "composition"),
        ("require", "requirement"),
        ("expect", "expectation"),
        ("install", "installation"),
        ("observe", "observation"),
        ("accuse", "accusation"),
        ("testify", "testimony"),
    ],
)
def test_a_verb_gets_the_noun_of_its_usual_sense(catvar_analyser, verb, noun):
    assert catvar_analyser.nouns.of(Entry(verb, "v")) == noun


@pytest.mark.parametrize(
    ("text", "word", "noun"),
    [
        ("She composed a letter.", "composed", "composition"),
        ("Each flat has a balcony.", "flat", "flat"),
        ("She rents a small flat in town.", "flat", "flat"),
        ("They wrote to the general.", "general", "general"),
        ("It is open to the public.", "public", "public"),
        ("The police held the suspect.", "suspect", "suspect"),
        ("The road is flat.", "flat", "flatness"),
        ("It has a flat roof.", "flat", "flatness"),
        ("It is a flat, open field.", "flat", "flatness"),
        ("They each suspect it.", "suspect", "suspicion"),
    ],
)
def test_a_word_that_is_used_as_a_noun_stays_as_it_is(catvar_analyser, text, word, noun):
    sentence = catvar_analyser.analyse(text).without_entities()
    assert {each.text: sentence.noun(each) for each in words_of(sentence, load_wordnet())}[word] == noun


def test_a_word_becomes_the_noun_that_is_derived_from_it(catvar_analyser):
    sentence = catvar_analyser.analyse("polite political quickly slowly purely")
    assert [sentence.noun(word) for word in sentence.words] == [
        "politeness",
        "politics",
        "quickness",
        "slowness",
        "pureness",
    ]
    sources = [catvar_analyser.nouns.by_entry[word.entry].source for word in sentence.words[1:3]]
    assert sources == ["CatVar", "WordNet derivations"]


def test_without_catvar_derivation_links_stand_in_and_say_why(analyser):
    sentence = analyser.analyse("They quickly founded it.")
    assert [sentence.noun(word) for word in sentence.words] == ["quickness", "foundation"]
    assert analyser.nouns.source == "WordNet derivations"
    assert "paraphrase data fetch catvar" in analyser.nouns.fallback_reason


def test_a_damaged_catvar_is_not_used(tmp_path):
    (tmp_path / "mirror/catvar").mkdir(parents=True)
    (tmp_path / "mirror/catvar/catvar21.signed").write_text("devote_V%1#banana_N%8\n")
    nouns = Analyser(Resources(tmp_path / "downloads", tmp_path / "mirror")).nouns
    assert nouns.of(Entry("devote", "v")) == "devotion"
    assert "checksum" in nouns.fallback_reason


def test_the_noun_source_stays_when_catvar_arrives_later(tmp_path, mirror):
    analyser = Analyser(Resources(tmp_path / "downloads", tmp_path / "empty-mirror"))
    before = analyser.nouns.source
    Resources(tmp_path / "downloads", mirror).fetch("catvar")
    assert analyser.nouns.source == before == "WordNet derivations"
    assert Analyser(Resources(tmp_path / "downloads", tmp_path / "empty-mirror")).nouns.source == "CatVar"
