"""Find where scorers go wrong on a corpus, a project or a file, and act on it."""

from paraphrase.evaluation.verdicts import PairSet, Verdicts

__all__ = ["PairSet", "Verdicts"]
