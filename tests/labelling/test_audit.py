from types import SimpleNamespace

import numpy as np
import pytest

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


def test_only_confident_disputes_are_listed_and_the_surest_comes_first():
    found = disputes(labelled("A=B C/D E=F G=H I?J K/L"), np.array([0.15, 0.99, 0.4, 0.99, 0.99, np.nan]))
    assert [(each.example.id, each.doubt) for each in found] == [("C/D", 0.99), ("A=B", 0.85)]


def test_each_pair_is_judged_by_the_newest_model_that_has_not_trained_on_it(workspace):
    examples = labelled("A=B C=D E=F")
    keys = [example.pair.key() for example in examples]
    versions = SimpleNamespace(
        active=lambda: SimpleNamespace(name="child"),
        lineage=lambda _: ["child", "parent"],
        trained_on={"child": set(keys[1:]), "parent": set(keys[2:])}.get,
    )

    def scorer(name):
        score = {"child": 0.1, "parent": 0.2}[name]
        return SimpleNamespace(name=name, signature=name, score=lambda pairs: np.full(len(pairs), score))

    found = opinions(examples, versions, scorer, workspace.predictions)
    assert found.models == ["child", "parent", None]
    np.testing.assert_equal(found.scores, [0.1, 0.2, np.nan])
