import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase.wikipedia.names import one_thing
from paraphrase.wikipedia.nwd import Counts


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
    ("a", "b", "rule"),
    [
        ("U.S.", "US", "same name"),
        ("Zoë's", "zoe", "same name"),
        ("Wal-Mart", "Walmart", "same name"),
        ("United States", "U.S.", "initials"),
        ("FBI", "Federal Bureau of Investigation", "initials"),
        ("DoJ's", "Department of Justice", "initials"),
        ("USA", "United States", "other name"),
        ("Chamberlain", "Joseph Chamberlain", "part name"),
        ("J. Chamberlain's", "Joseph Chamberlain", "part name"),
        ("Mr. Bush", "George W. Bush", "part name"),
        ("China", "People's Republic of China", "part name"),
        ("New York", "New York City", "part name"),
        ("Dow", "Dow Jones Industrial Average", "part name"),
        ("General Motors", "General Motors Corp.", "part name"),
        ("Martin Luther King", "Martin Luther King Jr.", "part name"),
        ("Times", "New York Times", "part name"),
        ("#BarackObama", "Barack Obama", "hashtag or handle"),
        ("@barackobama", "Obama", "hashtag or handle"),
        ("@NASAJohnson", "NASA", "hashtag or handle"),
        ("#nyc", "New York City", "initials"),
        ("Neville Chamberlain", "Joseph Chamberlain", None),
        ("N. Chamberlain", "Joseph Chamberlain", None),
        ("Mexico", "New Mexico", None),
        ("Mexico", "#newmexico", None),
        ("Virginia", "West Virginia", None),
        ("America", "Bank of America", None),
        ("New York", "The New York Times", None),
        ("Los Angeles", "Los Angeles Lakers", None),
        ("Martin Luther", "Martin Luther King", None),
        ("Washington", "Washington Post", None),
        ("U.S.", "U.S. Supreme Court", None),
        ("Al", "Abraham Lincoln", None),
        ("C++", "C#", None),
        ("The", "The Hague", None),
        ("😀", "🎉", None),
    ],
)
def test_two_names_for_one_thing(a, b, rule):
    assert one_thing(a, b) == one_thing(b, a) == rule


def test_with_counts_off_names_are_matched_and_the_command_says_so(cli, monkeypatch):
    monkeypatch.setenv("PARAPHRASE_WIKI_COUNTS", "off")
    result = cli("wiki", "counts", "Paris", "France", "--json")
    answer = json.loads(result.out)
    assert (answer["source"], answer["articles"], answer["similarity"]) == ("names", None, 0)
    assert "not counted" in result.err
