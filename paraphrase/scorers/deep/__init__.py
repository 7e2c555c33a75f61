"""Paper 2, DeepParaphrase (Agarwal, Ramampiaro, Langseth and Ruocco). Importing it does not import torch."""

from paraphrase.scorers.deep.inputs import SimilarityMatrix
from paraphrase.scorers.deep.scorer import DeepScorer

__all__ = ["DeepScorer", "SimilarityMatrix"]
