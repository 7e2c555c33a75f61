"""Stand-ins for the two models, simple enough that a test's expected values can be read off its texts."""

import re
import zlib

import numpy as np

from paraphrase.core.decision import Verdict
from paraphrase.documents.compare import compare_documents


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


class SameWords:
    """Two texts are the same if they have the same words, in any order. Any others score `otherwise`."""

    name, threshold, signature, unsure = "same words", 0.5, "fake", (0.1, 0.9)

    def __init__(self, otherwise=0.01):
        self.otherwise, self.asked = otherwise, []

    def judge(self, pairs, vectors=None):
        self.asked += pairs
        scores = [0.99 if words(a) == words(b) else self.otherwise for a, b in pairs]
        return [Verdict(score, score >= 0.5, not 0.1 <= score < 0.9) for score in scores]


def diff(a, b, scorer=None, embed=None):
    return compare_documents(a, b, scorer or SameWords(), embed or BagOfWords())
