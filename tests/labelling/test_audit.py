import trace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.labelling.audit import contradictions, disputes, opinions


def labelled(text):
    """ "A=B B/C" reads: A means the same as B, and B differs from C. "?" is undecided."""
    return [LabelledPair(Pair(a, b), {"=": 1, "/": 0, "?": None}[sign], a + sign + b) for a, sign, b in text.split()]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("A=B B=C A/C", {"A/C": {"A=B", "B=C"}}),
        ("B=A B=C C=D D=E E/A A=X X=E", {"E/A": {"A=X", "X=E"}}),
        ("A=B B=C C=D D=E A/E", {"A/E": {"A=B", "B=C", "C=D", "D=E"}}),
        ("A=B B=C C=D D=E E=F A/F", {}),
        ("A=B B/C A/C", {}),
        ("A=B B?C A/C", {}),
        ("A=B C=D A/C", {}),
    ],
)
def test_a_contradiction_is_a_different_that_a_short_chain_of_same_denies(labels, expected):
    found = contradictions(labelled(labels))
    assert {each.different.id: {link.id for link in each.chain} for each in found} == expected


@given(st.dictionaries(st.frozensets(st.integers(0, 13), min_size=2, max_size=2), st.booleans(), min_size=15))
def test_chains_are_as_short_as_scipy_finds_them(labels):
    examples = [LabelledPair(Pair(*map(str, ends)), int(same)) for ends, same in labels.items()]
    links = np.zeros((14, 14))
    for ends, same in labels.items():
        links[tuple(ends)] = same
    distances = shortest_path(links, directed=False)
    expected = {ends: distances[tuple(ends)] for ends, same in labels.items() if not same}
    found = {frozenset(map(int, each.different.pair)): len(each.chain) for each in contradictions(examples)}
    assert found == {ends: distance for ends, distance in expected.items() if distance <= 4}


def test_a_sentence_is_one_however_its_accents_are_composed():
    labels = [(("café", "bar"), 1), (("bar", "pub"), 1), (("pub", "cafe\u0301"), 0)]
    [found] = contradictions([LabelledPair(Pair(*texts), label) for texts, label in labels])
    assert [link.pair for link in found.chain] == [("bar", "pub"), ("café", "bar")]


def test_the_work_on_an_faq_grows_with_its_queries_and_not_with_their_square():
    def lines_run(queries):
        # A long chain joins the entries, so that no search ends early for want of a connection.
        links = [(f"step {n}", f"step {n + 1}", 1) for n in range(100)]
        for n in range(queries):
            links += [
                (f"q{n}", f"step {n % 20 * 5}", 1),
                (f"q{n}", f"step {(n + 7) % 20 * 5}", 0),
                (f"q{n}", f"q{n + 1}", 0),
            ]
        tracer = trace.Trace(trace=False)
        assert tracer.runfunc(contradictions, [LabelledPair(Pair(a, b), label) for a, b, label in links]) == []
        return sum(tracer.results().counts.values())

    assert lines_run(1_600) < 5 * lines_run(400)


def test_only_confident_disputes_are_listed_and_the_surest_comes_first():
    found = disputes(labelled("A=B C/D E=F G=H I?J K/L"), np.array([0.15, 0.99, 0.4, 0.99, 0.99, np.nan]), [0.5] * 6)
    assert [(each.example.id, each.doubt) for each in found] == [("C/D", 0.99), ("A=B", 0.85)]


def test_each_pair_is_judged_by_the_newest_model_that_has_not_trained_on_it(workspace):
    examples = labelled("A=B C=D E=F")
    keys = [example.pair.key() for example in examples]
    models = SimpleNamespace(
        lineage=lambda _: ["child", "parent"],
        trained_on={"child": set(keys[1:]), "parent": set(keys[2:])}.get,
    )

    for name, score in ("child", 0.1), ("parent", 0.2):
        workspace.predictions.keep(name, dict.fromkeys(keys, score))

    def scorer(name):
        return SimpleNamespace(signature=name)

    found = opinions(examples, "child", models, scorer, workspace.predictions)
    assert [found[key] for key in keys] == [("child", 0.1), ("parent", 0.2), None]
