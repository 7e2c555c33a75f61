"""Models whose answers can be worked out by eye. A text is a topic and a number: "cat 20".

The score falls by 0.01 for each step between two numbers. Up to 10 steps apart they are surely the same, and from 21
surely different. The embedder has them judged up to 24 steps apart, and offered for review up to 35.
No list counts as short.
"""

import copy

import numpy as np

from paraphrase.api.duplicates import models
from paraphrase.core.decision import Verdict
from paraphrase.scorers.registry import Scorers
from paraphrase.text.embeddings import Embedder

TOPICS = ["cat", "dog", "tea"]


def number(text):
    return int(text.split()[1])


class Ruler:
    name, threshold, signature = "ruler", 0.845, "ruler|1"
    question, unsure, checks, embedder = "request", (0.795, 0.895), (), None

    def __init__(self):
        self.judged, self.embedded = [], []

    def at(self, threshold):
        if threshold is None:
            return self
        given = copy.copy(self)
        given.threshold, given.unsure = threshold, None
        return given

    def score(self, pairs, vectors=None):
        self.judged.extend(pairs)
        return np.array([max(100 - abs(number(a) - number(b)), 0) / 100 * (a[0] == b[0]) for a, b in pairs])

    def judge(self, pairs, vectors=None):
        return self.verdicts(pairs, self.score(pairs))

    def verdicts(self, pairs, scores):
        low, high = self.unsure or (0, 0)
        return [Verdict(score, score >= self.threshold, sure=not low <= score < high) for score in scores.tolist()]

    def sentences(self, texts, progress=None):
        """A topic has a plane of its own, in which each step is a degree and a half. An empty cell has its own too."""
        self.embedded += texts
        vectors = np.zeros((len(texts), len(TOPICS) + 1, 2), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            angle = np.radians(number(text) * 1.5) if text else 0
            vector[TOPICS.index(text.split()[0].lower()) if text else -1] = np.cos(angle), np.sin(angle)
        return vectors.reshape(len(texts), -1)


def install(set_attribute=setattr):
    ruler = Ruler()
    set_attribute(Scorers, "get", lambda self, name, project=None, threshold=None: ruler.at(threshold))
    set_attribute(Embedder, "sentences", staticmethod(ruler.sentences))
    set_attribute(models, "LIKELY_COSINES", (0.6, 0.7, 0.75))
    set_attribute(models, "REMOVAL_COSINES", (0.8, 0.84, 0.86))
    set_attribute(models, "SHORT_LIST", 0)
    return ruler
