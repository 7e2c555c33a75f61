import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.wikipedia import Counts
from paraphrase.wikipedia.names import names_match, same_name


def test_the_papers_example():
    ieee_and_fifa = Counts(a=13_225, b=46_218, both=30, articles=4_738_956)
    assert ieee_and_fifa.distance == pytest.approx(1.248, abs=5e-4)
    assert ieee_and_fifa.similarity == pytest.approx(0.287, abs=5e-4)


@pytest.mark.parametrize(
    ("counts", "similarity"),
    [
        (Counts(8, 4, 2, 64), math.exp(-(3 - 1) / (6 - 2))),
        (Counts(8, 4, 0, 64), 0),
        (Counts(8, 4, 9, 64), math.exp(-(3 - 2) / (6 - 2))),
        (Counts(99, 4, 4, 64), math.exp(-1)),
        (Counts(64, 64, 64, 64), 1),
    ],
    ids=["plain", "never together", "joint count too high", "count above N", "in every article"],
)
def test_edges_and_inconsistent_counts(counts, similarity):
    assert counts.similarity == pytest.approx(similarity)


@given(*[st.integers(0, 12) | st.integers(0, 10**7)] * 4)
def test_similarity_is_symmetric_and_within_bounds(a, b, both, articles):
    assert 0 <= Counts(a, b, both, articles).similarity == Counts(b, a, both, articles).similarity <= 1


@pytest.mark.parametrize(
    ("a", "b", "same", "match"),
    [
        ("U.S.", "US", True, True),
        ("Zoë's", "zoe", True, True),
        ("Chamberlain", "Joseph Chamberlain", False, True),
        ("FBI", "Federal Bureau of Investigation", False, True),
        ("Neville Chamberlain", "Joseph Chamberlain", False, False),
        ("C++", "C#", False, False),
        ("The", "The Hague", False, False),
        ("😀", "🎉", False, False),
    ],
)
def test_matching_by_name(a, b, same, match):
    assert same_name(a, b) == same_name(b, a) == same
    assert names_match(a, b) == names_match(b, a) == match


def test_without_a_source_names_are_matched_and_the_command_says_so(cli):
    result = cli("wiki", "counts", "Chamberlain", "Joseph Chamberlain", "--json")
    answer = json.loads(result.out)
    assert (answer["source"], answer["articles"], answer["similarity"]) == ("names", None, 1)
    assert "wiki index simple" in result.err
