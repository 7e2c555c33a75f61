"""All the evidence about one pair."""

from paraphrase.comparison.comparer import Comparer
from paraphrase.comparison.result import Comparison, Verdict

__all__ = ["Comparer", "Comparison", "Verdict"]
