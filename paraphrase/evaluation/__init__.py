"""Metrics, intervals, slices, and scorer against scorer."""

from paraphrase.evaluation.report import Evaluation, as_json, evaluate

__all__ = ["Evaluation", "as_json", "evaluate"]
