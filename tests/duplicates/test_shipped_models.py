"""The real models, on lists that once lost rows."""

import json
import tarfile

import pytest

from paraphrase.api.duplicates import lists
from paraphrase.api.duplicates.dedupe import find_duplicates
from paraphrase.api.duplicates.match import find_matches
from tests.support import MIRROR, ROOT, require

pytestmark = pytest.mark.slow

CASES = list(map(json.loads, (ROOT / "tests/cases/distinct-rows.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_no_distinct_row_is_removed(case):
    assert find_duplicates(case["rows"], case.get("columns")).removed == {}


def test_the_manuals_example_shows_a_removal_and_a_row_kept_for_review():
    deduped = find_duplicates(ROOT / "docs" / "faq.csv")
    removed, possible = (
        {deduped.listing.text(line): deduped.listing.text(original) for line, original in originals.items()}
        for originals in (deduped.removed, deduped.possible)
    )
    assert removed["Do you accept PayPal?"] == "Can I pay by PayPal?"
    assert possible["How can I track my package?"] == "Where is my parcel?"
    assert not [text for text in removed if "return an item" in text]  # after 30 days, or 60


def test_a_list_that_the_second_release_stored_is_embedded_again(home):
    released = require(MIRROR and (MIRROR.parent / "released" / "2").is_dir() and MIRROR.parent, "released/2")
    with tarfile.open(released / "released" / "2" / "home.tar.gz") as archive:
        archive.extract("home/lists/faq.npz", home.parent, filter="data")
    _, rows = find_matches(["Has my parcel been sent yet?"], lists.load("faq")).output(nested=True).flat()
    (best,) = next(rows)[-1]
    assert (best["line"], best["row"]) == (2, {"text": "Where is my order?"})
