from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraphrase.core.pair import Pair
from paraphrase.text.differences import differences


def listed(a, b, same_facts=False):
    return [(each.kind, each.a, each.b) for each in differences(Pair(a, b), same_facts=same_facts)]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Please pay the £80 fee by Friday.", "Kindly settle the charge of £180 before the end of Friday.",
         [("number", "£80", "£180")]),
        ("Pay within 30 days.", "Pay within 30 business days.", [("number", "30 days", "30 business days")]),
        ("Send 1.5 kg by 2025-03-04.", "Send 1,500 grams by 3 April 2025.", [("date", "2025-03-04", "3 April 2025")]),
        ("It costs £80.", "It costs $100.", [("number", "£80", "$100")]),
        ("Adults pay £10, children £5.", "Adults pay £5, children £10.",
         [("number", "£10", "£5"), ("number", "£5", "£10")]),
        ("Ann Lee signed it in Leeds.", "It was signed in York by Ann Lee.", [("name", "Leeds", "York")]),
        ("The WHO met in Rome.", "The World Health Organization met in Paris.", [("name", "Rome", "Paris")]),
        ("The plan covers floods.", "The plan doesn't cover floods.", [("negation", None, "doesn't")]),
        ("The water is safe.", "The water is unsafe.", [("negation", "safe", "unsafe")]),
        ("Tenants must give notice.", "Tenants may give notice.", [("changed", "must", "may")]),
        ("We refund you if it breaks.", "We refund you only if it breaks.", [("changed", "if", "only if")]),
        ("Bring at least 3 photos.", "Bring no more than three photos.", [("changed", "at least", "no more than")]),
        ("The board approved the plan.", "The proposal was rejected by the board.",
         [("changed", "approved", "rejected")]),
        ("Rent is due monthly, and a late fee of £20 applies.", "Rent is due monthly.",
         [("dropped", "late fee of £20 applies", None)]),
        ("You can return it.", "You can return it if the seal is intact.", [("added", None, "if the seal is intact")]),
        ("He bought a red car.", "He purchased a blue automobile.", [("changed", "red", "blue")]),
        ("The dog chased the cat.", "The cat chased the dog.", [("changed", "dog", "cat"), ("changed", "cat", "dog")]),
        ("Run git branch -d now.", "Run git branch -D now.", [("changed", "-d", "-D")]),
        ("It needs Python 3.1.", "It needs Python 3.10.", [("number", "3.1", "3.10")]),
        ("The landlord shall mend it.", "The landlord must mend it.", []),
        ("The shop is open.", "The shop was open.", [("changed", "is", "was")]),
    ],
)  # fmt: skip
def test_the_words_that_change_the_meaning_are_found(a, b, expected):
    assert listed(a, b) == expected


def test_the_most_important_come_first():
    a, b = "Ann may visit Leeds and pay £5.", "Ann must not visit York and pay £50."
    assert [kind for kind, *_ in listed(a, b)] == ["number", "negation", "name", "changed"]


def test_a_rewording_has_none_if_the_facts_are_the_same_and_all_if_no_model_was_asked():
    pair = "He bought 1.5 kg of rice.", "He purchased 1,500 grams of rice."
    assert listed(*pair, same_facts=True) == []
    assert listed(*pair, same_facts=None) == [("changed", "bought", "purchased")]


def test_a_conflict_is_listed_whatever_the_model_says():
    assert listed("It takes 5 days.", "It needs 6 days.", same_facts=True) == [("number", "5 days", "6 days")]


WORDS = """the dog Ann Leeds WHO not n't can can't must may if only at least no more than safe unsafe £80 £180
    two 1.5 kg 4 March 03/04/2025 rose fell and or , . ’ 😀 İ"""
texts = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts | st.text(), texts, st.sampled_from([True, False, None]))
def test_differences_are_letter_for_letter_and_never_overlap(a, b, same_facts):
    found = differences(Pair(a, b), same_facts=same_facts)
    for text, stretches in ((a, [(d.a_span, d.a) for d in found if d.a]), (b, [(d.b_span, d.b) for d in found if d.b])):
        assert all(text[start:end] == words for (start, end), words in stretches)
        assert all(first[1] <= second[0] for (first, _), (second, _) in pairwise(sorted(stretches)))
    assert all(each.a or each.b for each in found)
    assert differences(Pair(a, a), same_facts=same_facts) == ()


def test_initials_are_no_difference_from_their_name():
    pair = Pair("Einstein lectured in the U.S. and Zurich.", "Bohr lectured in the United States and Copenhagen.")
    found = {(each.a, each.b) for each in differences(pair, same_facts=False)}
    assert found == {("Einstein", "Bohr"), ("Zurich", "Copenhagen")}
