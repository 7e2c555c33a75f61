"""Models whose answers can be worked out by eye. A text is a topic and a number: "cat 20"."""

import numpy as np

from paraphrase.scorers.registry import Scorers
from paraphrase.text.embeddings import Embedder

TOPICS = ["cat", "dog", "tea"]


def number(text):
    return int(text.split()[1])


class Ruler:
    """The score falls by 0.01 for each step between two numbers, so at 0.9 they are the same within 10."""

    name, threshold, signature = "ruler", 0.895, "ruler|1"

    def __init__(self):
        self.judged, self.embedded = [], []

    def score(self, pairs):
        self.judged += pairs
        return np.array([max(100 - abs(number(a) - number(b)), 0) / 100 * (a[0] == b[0]) for a, b in pairs])

    def sentences(self, texts, progress=None):
        """A topic has a plane of its own, in which the number is an angle in half degrees."""
        self.embedded += texts
        vectors = np.zeros((len(texts), len(TOPICS), 2), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            angle = np.radians(number(text) / 2)
            vector[TOPICS.index(text.split()[0].lower())] = np.cos(angle), np.sin(angle)
        return vectors.reshape(len(texts), -1)


def install(set_attribute=setattr):
    ruler = Ruler()
    set_attribute(Scorers, "_find", lambda self, name: ruler)
    set_attribute(Scorers, "_transformer_model", lambda self, name: None)
    set_attribute(Embedder, "sentences", staticmethod(ruler.sentences))
    return ruler
