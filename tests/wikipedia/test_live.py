"""What a real MediaWiki on loopback cannot be made to do comes from a stand-in."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from paraphrase.api.workspace import Workspace
from paraphrase.core.settings import Settings
from paraphrase.errors import InputError, UnavailableError
from paraphrase.wikipedia import live as client
from paraphrase.wikipedia.nwd import Counts

USUAL = Counts(a=100, b=100, both=10, articles=1_000)
ARTICLES = 200, {}, {"query": {"statistics": {"articles": 1_000}}}


def error(code, **headers):
    return 200, headers, {"errors": [{"code": code, "text": "..."}]}


def hits(count, **more):
    return {"query": {"searchinfo": {"totalhits": count, **more}}}


@pytest.fixture
def wikipedia(stand_in, pauses, workspace):
    workspace.wikipedia.save_contact("operator@example.org")
    return workspace.wikipedia


def settle(workspace):
    workspace.jobs.get("wikipedia counts").wait(60)


def test_nothing_is_sent_without_a_contact(stand_in, workspace):
    related = workspace.wikipedia.relate("Paris", "France")
    assert (related.source.partition(":")[0], related.basis, stand_in.requests) == ("built-in", "counts", [])


def test_only_quoted_names_and_the_contact_are_sent_and_each_query_once(wikipedia, stand_in):
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda _: wikipedia.relate('Who" OR \\*?~ Me', "France"), range(8)))
    assert {result.counts for result in results} == {USUAL}
    assert Workspace().wikipedia.relate("france", "who or me").similarity == pytest.approx(math.exp(-1))
    searches = [request.get("srsearch") for request in stand_in.requests]
    assert searches == [None, '"who or me"', '"france"', '"france" "who or me"']
    assert all("operator@example.org" in request["agent"] for request in stand_in.requests)


def test_the_same_name_needs_no_look_up(wikipedia, stand_in):
    assert (wikipedia.relate("IBM", "I.B.M.").similarity, stand_in.requests) == (1, [])


def test_a_name_too_long_to_search_for_is_matched_by_name(wikipedia, stand_in):
    related = wikipedia.relate("Paris " + "x" * 300, "France")
    assert (related.basis, related.similarity) == ("no articles", 0)
    assert max(len(request.get("srsearch", "")) for request in stand_in.requests) <= 300


def test_inconsistent_counts_are_clamped(wikipedia, stand_in):
    stand_in.script = [ARTICLES, *((200, {}, hits(count)) for count in (2_000, 50, 70))]
    assert wikipedia.relate("Paris", "France").counts == Counts(1_000, 50, 50, 1_000)


PASSING = {
    "429": ((429, {"Retry-After": "11"}, b"Too many requests"), 11),
    "429 without a pause": ((429, {}, b"Too many requests"), 5),
    "503": ((503, {}, b"<html>"), 5),
    "maxlag": (error("maxlag", **{"Retry-After": "7"}), 7),
    "too busy": (error("cirrussearch-too-busy-error"), 5),
    "backend": (error("cirrussearch-backend-error"), 5),
    "timed out": ((200, {}, hits(3) | {"warnings": [{"code": "cirrussearch-timed-out"}]}), 5),
}


@pytest.mark.parametrize(("failure", "pause"), PASSING.values(), ids=PASSING)
def test_a_passing_failure_is_retried_and_never_becomes_a_count(wikipedia, stand_in, pauses, failure, pause):
    stand_in.script = [ARTICLES, *[failure] * (client.ATTEMPTS + 1)]
    with pytest.raises(UnavailableError, match="Try again later"):
        wikipedia.relate("Paris", "France")
    assert wikipedia.relate("Paris", "France").counts == USUAL
    assert pauses == [pause] * client.ATTEMPTS


LASTING = {
    "query too long": (error("cirrussearch-query-too-long"), "query-too-long"),
    "always approximate": ((200, {}, hits(3, approximate_totalhits=True)), "set to estimate.*wiki index"),
    "forbidden": ((403, {}, b"No"), "HTTP 403"),
    "an hour's wait": ((429, {"Retry-After": "3600"}, b""), "HTTP 429"),
    "not JSON": ((200, {}, b"<html>"), "holds no count"),
    "no total": ((200, {}, {"query": {"search": []}}), "holds no count"),
    "not a number": ((200, {}, hits("many")), "holds no count"),
}


@pytest.mark.parametrize(("failure", "cause"), LASTING.values(), ids=LASTING)
def test_a_lasting_failure_is_not_retried(wikipedia, stand_in, failure, cause):
    stand_in.script = [ARTICLES, failure]
    with pytest.raises(UnavailableError, match=cause):
        wikipedia.relate("Paris", "France")
    assert len(stand_in.requests) == 2


def test_a_wiki_out_of_reach_exits_with_one_message(wikipedia, stand_in, cli):
    stand_in.shutdown()
    stand_in.server_close()
    result = cli("wiki", "counts", "Paris", "France", "--json")
    assert (result.code, result.out) == (2, "")
    assert "out of reach" in result.err


def test_the_page_does_not_wait(wikipedia, stand_in, workspace):
    stand_in.open.clear()
    pending = [wikipedia.relate("Paris", name, wait=False) for name in ("France", "Spain")]
    assert [(each.basis, each.provisional, each.similarity) for each in pending] == [
        ("pending", True, 0),
        ("pending", True, 0),
    ]
    assert wikipedia.busy
    stand_in.open.set()
    settle(workspace)
    assert [wikipedia.relate(each.a, each.b, wait=False).counts for each in pending] == [USUAL, USUAL]


def test_a_background_failure_is_shown_and_not_retried_until_asked(wikipedia, stand_in, workspace):
    stand_in.script = [(403, {}, b"No")]
    wikipedia.relate("Paris", "France", wait=False)
    settle(workspace)
    failed = wikipedia.relate("Paris", "Spain", wait=False)
    assert (failed.basis, failed.provisional, len(stand_in.requests)) == ("failed", True, 1)
    assert "HTTP 403" in failed.error
    wikipedia.retry()
    wikipedia.relate("Paris", "Spain", wait=False)
    settle(workspace)
    assert wikipedia.relate("Paris", "Spain", wait=False).counts == USUAL


def test_the_setting_overrides_the_saved_contact(wikipedia):
    assert Workspace(Settings(wiki_contact="https://example.org")).wikipedia.contact == "https://example.org"
    wikipedia.save_contact(None)
    assert wikipedia.source_name.startswith("built-in:")


@pytest.mark.parametrize("contact", ["", "me", "a@example.org\r\nX-Header: 1", "zoë@example.org"])
def test_a_contact_must_be_an_address(workspace, contact):
    with pytest.raises(InputError, match="e-mail address or a URL"):
        workspace.wikipedia.save_contact(contact)
