import numpy as np

from tests.judging import SureOfItsScores


class Lengths(SureOfItsScores):
    """Scores a pair by how alike its lengths are, and remembers what it was asked."""

    name = "lengths"
    threshold = 0.5

    def __init__(self, signature="lengths|1"):
        self.signature = signature
        self.asked = []

    def score(self, pairs):
        self.asked += pairs
        return np.array([min(len(a), len(b)) / max(len(a), len(b)) for a, b in pairs])
