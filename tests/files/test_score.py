import json
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext
from functools import partial

import numpy as np
import pytest

import paraphrase
from paraphrase.api.score import CHUNK_ROWS, worker_scorer
from paraphrase.core.pair import Pair
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.errors import InputError, UnavailableError
from paraphrase.files.reader import read_pairs
from paraphrase.scorers.cluster import Cluster, ClusterJudge
from paraphrase.scorers.registry import Scorers
from tests.judging import SureOfItsScores
from tests.support import CASES, ROOT, free_port


class Lengths(SureOfItsScores):
    name, threshold, signature = "lengths", 0.5, "lengths|1"

    def score(self, pairs):
        return np.array([min(map(len, pair)) / max(map(len, pair)) for pair in pairs])


@pytest.fixture
def scorer(monkeypatch):
    monkeypatch.setattr(Scorers, "get", lambda self, name, **_: fake)
    return (fake := Lengths())


def numbered(path, rows):
    path.write_text("a,b\n" + "".join(f"The shop sold {n} cats,The shop bought {n % 7} cats\n" for n in range(rows)))
    return path


def test_every_row_is_answered_in_order_whatever_its_label(cli, scorer, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("id,a,b,label\n07,xxxx,y,4.2\n08,xx,,odd\n09,xxxx,y,1\n10,xx,yy,\n")
    result = cli("score", path, "--json")
    assert [(r["id"], r["score"], r["paraphrase"], r["cause"]) for r in map(json.loads, result.out.splitlines())] == [
        ("07", 0.25, False, None),
        ("08", None, None, "the second sentence is empty"),
        ("09", 0.25, False, None),
        ("10", 1.0, True, None),
    ]
    assert result.code == 0 and "lengths|1" in result.err


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "xlsx", "parquet"])
def test_the_output_is_in_the_format_of_its_name_and_reads_back(suffix, cli, scorer, tmp_path):
    source, output = CASES / "text-stays-text.csv", tmp_path / f"scores.{suffix}"
    assert cli("score", source, "--output", output).out == ""
    assert [(r.pair, r.label) for r in read_pairs(output)] == [(r.pair, r.label) for r in read_pairs(source)]


def test_rows_are_on_disk_before_the_next_chunk_is_scored(cli, scorer, tmp_path):
    output, written = tmp_path / "scores.jsonl", []

    def score(pairs):
        written.append(len(output.read_text().splitlines()) if output.exists() else 0)
        return np.zeros(len(pairs))

    scorer.score = score
    cli("score", numbered(tmp_path / "pairs.csv", 2 * CHUNK_ROWS + 1), "--output", output)
    assert written == [0, CHUNK_ROWS, 2 * CHUNK_ROWS]


@pytest.mark.parametrize("good_chunks", [0, 1])
def test_a_run_that_fails_leaves_the_file_that_was_there(good_chunks, cli, scorer, tmp_path):
    def score(pairs):
        if not pairs[0].a.endswith(" 0 cats") or not good_chunks:
            raise UnavailableError("The model has gone.")
        return np.zeros(len(pairs))

    scorer.score = score
    (old := tmp_path / "old.csv").write_text("last week's scores")
    source, new = numbered(tmp_path / "pairs.csv", 2 * CHUNK_ROWS), tmp_path / "new.csv"
    assert [cli("score", source, "--output", output).code for output in (old, new)] == [2, 2]
    assert old.read_text() == "last week's scores"
    assert new.exists() == bool(good_chunks) and not list(tmp_path.glob("*.partial"))


def test_a_row_that_trips_a_fault_does_not_cost_the_others(cli, scorer, tmp_path):
    scorer.score = lambda pairs: np.array([{"x": 0.9, "xx": 0.2}[pair.a] for pair in pairs])
    (path := tmp_path / "pairs.csv").write_text("a,b\nx,y\nodd,y\nxx,y\n")
    result = cli("score", path, "--json")
    assert [(row["score"], row["cause"]) for row in map(json.loads, result.out.splitlines())] == [
        (0.9, None),
        (None, "scoring it failed (KeyError: 'odd')"),
        (0.2, None),
    ]
    assert result.code == 0 and "1 of 3 rows have no score" in result.err
    np.testing.assert_equal(paraphrase.score(path, bad_rows="nan"), [0.9, np.nan, 0.2])
    with pytest.raises(InputError, match=r"pairs\[1\]: scoring it failed"):
        paraphrase.score(path)


def test_a_fault_that_every_row_trips_stops_the_run(cli, scorer, tmp_path):
    scorer.score = lambda pairs: 1 / 0
    with pytest.raises(ZeroDivisionError):
        paraphrase.score(numbered(tmp_path / "pairs.csv", 3), bad_rows="nan")


def test_the_input_is_never_overwritten(cli, scorer, tmp_path):
    before = (path := numbered(tmp_path / "pairs.csv", 2)).read_text()
    assert (cli("score", path, "--output", path).code, path.read_text()) == (2, before)


def test_a_real_scorer_copes_with_a_chunk_of_nothing_but_bad_rows(cli, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("a,b\nOnly one side,\n")
    assert (
        cli("score", path, "--scorer", "tfidf").out.splitlines()[1]
        == "Only one side,,,,the second sentence is empty,2,,"
    )


def test_without_dask_the_message_says_how_to_install_it(cli, scorer, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = cli("score", CASES / "clean.csv", "--cluster", "tcp://127.0.0.1:1")
    assert (result.code, result.out) == (2, "") and "dask[distributed]" in result.err


@contextmanager
def cluster(log):
    """A scheduler and two workers on loopback, each a process that stays dead when killed."""
    from distributed import Client

    def start(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen([*line, "--no-dashboard"], stdout=log, stderr=log, cwd=ROOT)

    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    processes = [start("scheduler", "--port", str(port))]
    processes += [start("worker", address, "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        with Client(address, timeout=180, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=180)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_output(cli, tmp_path, monkeypatch):
    path = numbered(tmp_path / "pairs.csv", 12 * CHUNK_ROWS)
    expected = cli("score", path, "--scorer", "tfidf").out
    with (tmp_path / "dask.log").open("w") as log, cluster(log) as (address, workers):

        def kill_a_worker_midway(note, done, total):
            if done == 3 * CHUNK_ROWS:
                workers[0].kill()

        monkeypatch.setattr("paraphrase.cli.score.progress_bar", lambda **_: nullcontext(kill_a_worker_midway))
        result = cli("score", path, "--scorer", "tfidf", "--cluster", address)
        assert (result.code, result.out, workers[0].wait(5)) == (0, expected, -9)

        with closing(Cluster(address)) as workers:
            judge = ClusterJudge(workers, partial(worker_scorer, "tfidf"), worker_scorer("wordnet"), judge_pairs)
            with pytest.raises(UnavailableError, match=r"its signature is tfidf.* this machine's is wordnet"):
                judge.judge([Pair("x", "y")])
