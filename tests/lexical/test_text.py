import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.cache import Recent
from paraphrase.core.pair import Pair
from paraphrase.text import entities
from paraphrase.text.tokens import tokenise
from paraphrase.text.unmatched import unmatched
from paraphrase.ui.highlight import highlighted


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("RT @bob: so #sad :( http://t.co/x1", "RT @bob : so #sad :( http://t.co/x1"),
        ("O'Neil didn’t pay $1,200.50 in the U.S.", "O'Neil did n’t pay $ 1,200.50 in the U.S."),
        ("AT&T's 2nd loss (page 8) was 1.5bn, -5%", "AT&T 's 2nd loss ( page 8 ) was 1.5 bn , -5 %"),
        ("wow👨‍👩‍👧🇬🇧 नमस्ते", "wow 👨‍👩‍👧 🇬🇧 नमस्ते"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in tokenise(text)] == tokens.split()


@given(st.text())
def test_tokens_lose_nothing_but_space_and_know_their_places(text):
    tokens = tokenise(text)
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())


def test_words_leave_out_stop_words_as_in_the_papers_example(analyser):
    sentence = analyser.analyse("The transformation of word forms is an improvement for the sentence similarity.")
    assert " ".join(word.text for word in sentence.words) == "transformation word forms improvement sentence similarity"


def test_shouting_is_tagged_like_plain_text(analyser):
    plain, shouted = analyser.analyse("prices rose sharply"), analyser.analyse("PRICES ROSE SHARPLY")
    expected = [("price", "n"), ("rise", "v"), ("sharply", "r")]
    assert [word.entry for word in plain.words] == [word.entry for word in shouted.words] == expected


@pytest.mark.parametrize(
    ("a", "b", "only_a", "only_b"),
    [
        (
            "Alice didn't pay 1,000.",
            "Carol paid 1000.00",
            [("Alice", "name"), ("n't", "negation")],
            [("Carol", "name")],
        ),
        ("Immunisation helps", "Kowalczyk helps", [("Immunisation", "word")], [("Kowalczyk", "name")]),
        ("It costs two euros", "It cost 3 euros", [("two", "number")], [("3", "number")]),
        ("You must not go", "You may never go", [("must", "word")], [("may", "word")]),
        ("Up 5% in the U.S.", "up 5 percent in the US", [], []),
        ("😀😀 Prices fell", "😀 prices rose", [("fell", "word")], [("rose", "word")]),
    ],
)
def test_unmatched_words(a, b, only_a, only_b):
    found = unmatched(Pair(a, b))
    assert [(a[start:end], kind) for start, end, kind in found.a] == only_a
    assert [(b[start:end], kind) for start, end, kind in found.b] == only_b


@given(st.lists(st.sampled_from(["<b>", "&amp;", "😀", " not ", '"', "7", "\n"]) | st.text()).map("".join), st.text())
def test_highlighting_keeps_every_letter_and_adds_only_its_own_tags(a, b):
    for text, html in zip((a, b), highlighted(Pair(a, b)), strict=True):
        bare = re.sub(r"</?(mark|span)[^>]*>", "", html)
        assert "<" not in bare
        assert unescape(bare) == text


def test_labels_join_into_names():
    text = "The Wal-Mart of New York hired Ada Bob"
    labels = ["B-ORG", "I-ORG", "O", "B-ORG", "O", "B-LOC", "I-LOC", "O", "I-PER", "B-PER"]
    found = [(name.text, name.kind) for name in entities.join_names(text, tokenise(text), labels)]
    assert found == [("Wal-Mart", "ORG"), ("New York", "LOC"), ("Ada", "PER"), ("Bob", "PER")]


def test_a_flood_of_marks_never_reaches_the_tagger(monkeypatch):
    tagger, read = entities.EntityTagger(), []
    monkeypatch.setattr(tagger, "_labels", lambda texts: read.extend(*texts) or [["O"] * len(read)])
    tagger.of("Ada " + "!?" * 990 + " left")
    assert "".join(token.text for token in read) == "Ada!?!?!?!?left"


@pytest.mark.slow
def test_handles_and_hashtags_are_names(analyser):
    found = analyser.analyse("so @jsmith_99 saw #BarackObama speak in Chicago #sad").entities
    assert [name.text for name in found] == ["@jsmith_99", "#BarackObama", "Chicago"]


@pytest.mark.slow
def test_a_name_past_the_taggers_window_is_found(analyser):
    text = "1, " * 300 + "and then Barack Obama spoke in Chicago."
    assert [name.text for name in analyser.analyse(text).entities] == ["Barack Obama", "Chicago"]


@pytest.mark.slow
def test_names_do_not_depend_on_the_batch(analyser, monkeypatch):
    monkeypatch.setattr(analyser.entity_tagger, "_recent", Recent(1))
    texts = ["😀 Angela Merkel visited Paris.", "😀 Tony Blair visited Rome.", "nothing here", "\u200b"]
    together = analyser.entity_tagger.of_all(texts)
    assert together == [analyser.entity_tagger.of(text) for text in texts]
    assert [texts[0][name.start : name.end] for name in together[0]] == ["Angela Merkel", "Paris"]
