"""Stand-ins for the two models, simple enough that a test's expected values can be read off its texts."""

import re
import zlib
from uuid import uuid4

import numpy as np


def words(text):
    return set(re.findall(r"\w+", text.lower())) - {"the", "a", "and", "is", "it"}


class BagOfWords:
    def __init__(self):
        self.embedded = []

    def __call__(self, texts, progress=None):
        self.embedded += texts
        vectors = np.full((len(texts), 2048), 1e-6, dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(word.encode()) % 2048 for word in words(text)]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Literal:
    """A text follows from one that has all its words. Otherwise it scores `doubt`."""

    name, threshold = "literal", 0.5

    def __init__(self, doubt=0.01):
        self.doubt, self.asked, self.signature = doubt, [], str(uuid4())

    def follows(self, pairs):
        self.asked += pairs
        return np.array([0.99 if words(b) <= words(a) else self.doubt for a, b in pairs])

    def score(self, pairs):
        self.asked += pairs
        return np.array([0.99 if words(b) == words(a) else self.doubt for a, b in pairs])
