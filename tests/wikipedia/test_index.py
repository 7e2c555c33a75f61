import bz2
import gzip
import hashlib
import json
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from xml.sax.saxutils import escape

import pyarrow
import pyarrow.parquet
import pytest

from paraphrase.catalogue import DUMPS, Dump
from paraphrase.core.jobs import Cancelled
from paraphrase.core.progress import silent
from paraphrase.errors import InputError, UnavailableError
from paraphrase.wikipedia import dumps
from tests.support import ROOT
from tests.wikipedia.miniature import ARTICLES, COUNTS, NAMES


def page(title, text, namespace=0, extra=""):
    revisions = f"<revision><text>Birmingham, once</text></revision><revision><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns>{extra}{revisions}</page>"


def xml(articles=ARTICLES):
    pages = [page(title, f"{text}{{{{stub|Birmingham}}}}<ref>Birmingham</ref>") for title, text in articles.items()]
    pages += [page("Talk:One", "Birmingham", 1), page("Brum", "#REDIRECT [[Birmingham]]", extra="<redirect/>")]
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{"".join(pages)}</mediawiki>'.encode()


def parquet(titles=ARTICLES):
    stream = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(pyarrow.table({"title": list(titles), "text": [ARTICLES[t] for t in titles]}), stream)
    return stream.getvalue().to_pybytes()


@pytest.fixture
def dump(tmp_path):
    (tmp_path / "dump").write_bytes(xml())
    return tmp_path / "dump"


@pytest.fixture
def wikipedia(workspace, dump):
    workspace.wikipedia.build_index(str(dump))
    return workspace.wikipedia


@pytest.mark.parametrize(
    "content", [xml(), bz2.compress(xml()), gzip.compress(xml()), parquet()], ids=["xml", "bz2", "gz", "parquet"]
)
def test_every_format_gives_the_counts_made_by_eye(cli, dump, content):
    dump.write_bytes(content)
    assert cli("wiki", "index", dump).code == 0
    answer = json.loads(cli("wiki", "counts", *NAMES, "--json").out)
    assert {key: answer[key] for key in vars(COUNTS)} == vars(COUNTS)
    assert answer["similarity"] == pytest.approx(0.4933, abs=1e-4)  # exp(-(2 - 1) / (3 - log2 3))


def test_a_folder_of_parquet_files_is_one_dump(workspace, tmp_path):
    for number, titles in enumerate((list(ARTICLES)[:3], list(ARTICLES)[3:])):
        (tmp_path / f"{number}.parquet").write_bytes(parquet(titles))
    assert workspace.wikipedia.build_index(str(tmp_path)).counts(*NAMES) == COUNTS


def test_a_real_dump(mirror, workspace):
    index = workspace.wikipedia.build_index(str(mirror / "wikipedia" / "enwiki-sample.xml.bz2"))
    assert index.articles == 206 - 100  # pages less redirects
    relate = workspace.wikipedia.relate
    assert relate("Aristotle", "Plato").similarity > relate("Aristotle", "NASA").similarity


@pytest.mark.parametrize(
    ("name", "count"), [("ZURICH", 1), ('London" OR "city', 0), ("NEAR(a b)", 0), ("Lond*", 0), ("😀", 0), ("\0", 0)]
)
def test_a_name_is_a_phrase_and_never_a_query(wikipedia, name, count):
    assert wikipedia.source.counts(name, "London").a == count


def test_the_index_wins_over_the_live_source_and_its_name_follows_its_content(stand_in, wikipedia, dump, cli):
    wikipedia.save_contact("operator@example.org")
    first = wikipedia.relate(*NAMES, wait=False)
    assert (first.counts, stand_in.requests) == (COUNTS, [])
    dump.write_bytes(xml({"One": ARTICLES["One"]}))
    cli("wiki", "index", dump)
    second = wikipedia.relate(*NAMES)
    assert (second.counts.a, second.source == first.source) == (1, False)
    cli("wiki", "remove")
    assert wikipedia.source_name.startswith("live:")
    wikipedia.save_contact(None)
    assert wikipedia.source_name.startswith("built-in:")


BAD = {
    "empty": b"",
    "text": b"a,b\n1,2\n",
    "no articles": b"<html></html>",
    "cut xml": xml()[:-100],
    "cut bz2": bz2.compress(xml())[:-20],
    "cut parquet": parquet()[:-20],
    "endless page": gzip.compress(b"<mediawiki><page><text>" + b"a" * (dumps.MAX_PAGE_BYTES + 1) + b"</text>", 1),
}


@pytest.mark.parametrize("content", BAD.values(), ids=BAD)
def test_a_bad_dump_is_refused_and_the_old_index_stays(wikipedia, dump, content):
    dump.write_bytes(content)
    with pytest.raises(InputError, match=r"^dump .* Give a"):
        wikipedia.build_index(str(dump))
    assert wikipedia.relate(*NAMES).counts == COUNTS


def test_a_cancelled_build_leaves_the_old_index_and_no_draft(wikipedia, dump):
    def cancel(*_):
        raise Cancelled

    before = set(wikipedia.index_path.parent.iterdir())
    with pytest.raises(Cancelled):
        wikipedia.build_index(str(dump), cancel)
    assert (wikipedia.relate(*NAMES).counts, set(wikipedia.index_path.parent.iterdir())) == (COUNTS, before)


STUCK_BUILD = """
from paraphrase.api.workspace import Workspace
from paraphrase.wikipedia.index import build_index

def articles():
    yield from ((str(n), f"Birmingham {n}") for n in range(20_000))
    input("midway\\n")

build_index(Workspace().settings.home / "wikipedia" / "index.sqlite", articles(), "stuck")
"""


def test_a_killed_build_leaves_the_old_index_and_does_not_block_the_next(wikipedia, dump):
    before = wikipedia.index_path.read_bytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STUCK_BUILD], cwd=ROOT, **pipes) as build:
        assert build.stdout.readline() == b"midway\n"
        with pytest.raises(InputError, match="Another Wikipedia index is being built"):
            wikipedia.build_index(str(dump))
        build.kill()
    assert wikipedia.index_path.read_bytes() == before
    assert wikipedia.build_index(str(dump)).counts(*NAMES) == COUNTS


def test_memory_does_not_grow_with_the_dump(dump):
    dump.write_bytes(xml({str(n): "word " * 2_000 for n in range(600)}))
    tracemalloc.start()
    assert sum(1 for _ in dumps.read(dump, silent)) == 600
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < dump.stat().st_size / 4


def test_an_index_in_another_format_is_refused(wikipedia):
    with closing(sqlite3.connect(wikipedia.index_path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(UnavailableError, match="wiki remove"):
        wikipedia.relate(*NAMES)


def test_a_dump_by_name_is_downloaded_checked_and_not_kept(stand_in, cli, home, monkeypatch):
    content = parquet()
    monkeypatch.delenv("PARAPHRASE_MIRROR")
    monkeypatch.setattr(dumps, "DUMPS_URL", stand_in.url)
    monkeypatch.setitem(DUMPS, "simple", Dump("tiny", 1, hashlib.sha256(content).hexdigest()))
    stand_in.script = [(404, {}, b""), (200, {}, content[:-1]), (200, {}, content)]
    assert "the download failed" in cli("wiki", "index", "simple").err
    assert "checksum" in cli("wiki", "index", "simple").err
    assert json.loads(cli("wiki", "index", "simple", "--json").out)["articles"] == len(ARTICLES)
    assert not list(home.rglob("*.parquet"))


def test_with_a_mirror_a_dump_by_name_is_sought_only_there(cli):
    assert "the mirror has no wikipedia/20231101.en/train-00000-of-00041.parquet" in cli("wiki", "index", "en").err
