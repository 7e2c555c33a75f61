"""Pairs that the shipped models once got wrong and were sure of, through the command line, Python and HTTP."""

import json
from itertools import pairwise

import pytest
import requests

import paraphrase
from tests.access.api import serving_api
from tests.support import CASES

pytestmark = pytest.mark.slow

ALLOWED = {
    "same": {"same"},
    "different": {"different"},
    "not same": {"different", "unsure"},
    "not different": {"same", "unsure"},
}
IN_ENGLISH = """exponent; dash; unit case; version; gallons; degrees; tons; milli and mega; a rise in temperature
    a rise, converted; exact figures are not roundings; a rate; a stated rounding; powers of ten; an address
    an operator; one in 1,500; two prices exchanged; a lone bullet; a list item dropped"""
IN_GERMAN = "translation: dose; translation: fee; translation: faithful; German figures"
LISTS = "versions; unit case; other scripts; identifiers; a shared footer; figures that a unit could explain"


def cases(file, names):
    by_name = {case["name"]: case for case in map(json.loads, (CASES / file).read_text(encoding="utf-8").splitlines())}
    return [by_name[name.strip()] for name in names.replace("\n", ";").split(";")]


@pytest.fixture
def outcomes(workspace, cli, tmp_path):
    """Each pair's outcome, once all three faces have given the same verdicts."""

    def find(pairs, scorer):
        (file := tmp_path / "pairs.jsonl").write_text("\n".join(json.dumps({"a": a, "b": b}) for a, b in pairs))
        rows = list(
            map(
                json.loads, cli("score", file, "--json", *(["--scorer", scorer] if scorer else [])).out.split("\n")[:-1]
            )
        )
        frame = paraphrase.judge(pairs, scorer)
        with serving_api(workspace) as url:
            served = requests.post(f"{url}/score", json={"pairs": pairs, "scorer": scorer}).json()
        for key in ("paraphrase", "sure"):
            assert [row[key] for row in rows] == frame[key].tolist() == served[key]
        assert all(row["sure"] or row["reasons"] for row in rows)
        return ["unsure" if not row["sure"] else "same" if row["paraphrase"] else "different" for row in rows]

    return find


@pytest.mark.parametrize(("names", "scorer"), [(IN_ENGLISH, "strict"), (IN_GERMAN, None)], ids=["English", "German"])
def test_figures_units_and_literals_are_compared_as_written(outcomes, names, scorer):
    chosen = cases("rewrites.jsonl", names)
    found = outcomes([(case["a"], case["b"]) for case in chosen], scorer)
    missed = {case["name"]: got for case, got in zip(chosen, found, strict=True) if got not in ALLOWED[case["expect"]]}
    assert missed == {}


def test_distinct_requests_are_never_surely_the_same(outcomes):
    pairs = [pair for case in cases("distinct-rows.jsonl", LISTS) for pair in pairwise(case["rows"])]
    assert [pair for pair, got in zip(pairs, outcomes(pairs, "intent"), strict=True) if got == "same"] == []
