import zlib

import numpy as np
import pytest

from paraphrase.resources import Resources
from paraphrase.scorers.deep.vectors import unit
from paraphrase.text.analyser import Analyser


class RandomVectors:
    """A fixed random vector for each word: no two words are alike."""

    name = "random"

    def __init__(self, dimensions=128):
        self.dimensions = dimensions

    def words(self, words):
        rows = [np.random.default_rng(zlib.crc32(word.encode())).normal(size=self.dimensions) for word in words]
        return np.array(rows, dtype=np.float32)

    def sentences(self, texts):
        return unit(np.array([self.words(text.split() or [""]).sum(axis=0) for text in texts]))


@pytest.fixture(scope="session")
def random_vectors():
    return RandomVectors()


@pytest.fixture(scope="session")
def encoder_sized_vectors():
    return RandomVectors(384)


@pytest.fixture(scope="session")
def analyser(tmp_path_factory):
    """Without CatVar, so its nouns come from WordNet's derivations."""
    folder = tmp_path_factory.mktemp("no-downloads")
    return Analyser(Resources(folder, mirror=folder))
