import subprocess
import sys

import numpy as np
import pytest

from paraphrase.duplicates import neighbours


@pytest.fixture(params=["exact", "graph"])
def vectors(request, monkeypatch):
    """Five blocks, of which the last has one row."""
    monkeypatch.setattr(neighbours, "BLOCK_ROWS", 50)
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 50 * 70)
    if request.param == "graph":
        monkeypatch.setattr(neighbours, "EXACT_ROWS", 0)
    vectors = np.random.default_rng(0).normal(size=(201, 16)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_the_nearest_are_those_of_the_full_matrix(vectors):
    matrix = vectors[:51] @ vectors.T
    rows, cosines = neighbours.nearest(vectors[:51], vectors, 5)
    assert rows.tolist() == np.argsort(-matrix)[:, :5].tolist()
    assert cosines == pytest.approx(-np.sort(-matrix)[:, :5], abs=1e-5)


def test_the_nearest_earlier_are_those_of_the_full_matrix(vectors):
    matrix = vectors @ vectors.T
    found = [rows[np.isfinite(x)].tolist() for rows, x in zip(*neighbours.nearest_earlier(vectors, 5), strict=True)]
    assert found == [np.argsort(-matrix[n, :n])[:5].tolist() for n in range(len(vectors))]


def test_a_network_can_be_loaded_after_a_graph_was_built_from_cached_vectors():
    program = """
import numpy as np
from paraphrase.duplicates.neighbours import _Search
_Search(np.eye(4, dtype=np.float32), exact=False)
import paraphrase.inference.runtime
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
