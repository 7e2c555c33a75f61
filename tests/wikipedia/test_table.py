import json
import tracemalloc
from itertools import combinations

import pyarrow
import pyarrow.parquet
import pytest

from paraphrase.wikipedia.nwd import Counts
from paraphrase.wikipedia.table import TABLE, NameTable
from recipes.wikipedia_names import build

ARTICLES = {
    "Zürich (city)": "It lies far from the Bank of England. An apple grows there.",
    "Two": "In ZURICH, Joseph Chamberlain met the Bank of England. He ate an apple.",
    "Three": "The Bank of England paid Joseph Chamberlain and Rare Person. An apple fell.",
    "Four": "Joseph Chamberlain's firm was Apple. He saw the bank of england.",
    "Apple": "Apple pie is made from an apple.",
    **{f"filler {n}": "nothing" for n in range(300)},  # so that a gap needs its second byte
    "Last": "Ask Joseph Chamberlain in Zurich.",
}


@pytest.fixture
def dump(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"title": [*ARTICLES], "text": [*ARTICLES.values()]}), tmp_path / "dump")
    return tmp_path / "dump"


def test_a_table_agrees_with_the_eye_and_with_the_index(dump, tmp_path, workspace):
    table, index = build(dump, tmp_path / "table.npz"), workspace.wikipedia.build_index(str(dump))
    assert table.counts("Zurich", "Joseph Chamberlain") == Counts(3, 4, 2, 306)
    for names in combinations(["Zürich", "Bank of England", "Chamberlain", "joseph chamberlain"], 2):
        assert table.counts(*names) == index.counts(*names)


def test_a_table_leaves_out_rare_phrases_and_the_common_word_that_spells_a_name(dump, tmp_path):
    table = build(dump, tmp_path / "table.npz")
    assert [table.counts(name, "Zurich").a for name in ("Rare Person", "He", "Bank of", "Apple")] == [0, 0, 0, 2]


def test_the_shipped_table_is_small_and_has_its_notice():
    tracemalloc.start()
    NameTable().counts("Paris", "France")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6 and TABLE.stat().st_size < 15e6
    assert "Attribution-ShareAlike" in TABLE.with_name("LICENSE").read_text()


def test_a_new_home_has_the_counts_that_an_index_of_the_same_articles_gives(cli):
    answer = json.loads(cli("wiki", "counts", "Einstein", "Bohr", "--json").out)
    assert [answer[key] for key in ("a", "b", "both", "articles")] == [185, 34, 10, 197_146]


def test_counts_are_for_different_things_only(workspace):
    relate = workspace.wikipedia.relate
    assert (relate("United States", "U.S.").similarity, relate("Einstein", "Albert Einstein").similarity) == (1, 1)
    assert 1 > relate("#BarackObama", "Chicago's").similarity == relate("Barack Obama", "Chicago").similarity > 0


@pytest.mark.parametrize(
    ("counts", "few"), [((90, 80, 2), True), ((90, 80, 30), False), ((90, 3, 0), True), ((90, 80, 0), False)]
)
def test_a_handful_of_articles_is_marked(counts, few):
    assert Counts(*counts, articles=1_000).are_few == few
