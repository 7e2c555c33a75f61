"""Metrics, intervals, slices, and scorer against scorer."""

from paraphrase.evaluation.report import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
