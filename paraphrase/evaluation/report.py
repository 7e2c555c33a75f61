"""One scorer measured on one set of labelled pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import TypeAdapter

from paraphrase.core.decision import is_same
from paraphrase.core.pair import LabelledPair
from paraphrase.evaluation.metrics import Figures, always_yes, measure, pearson
from paraphrase.evaluation.slices import SliceErrors, by_topic, error_rates
from paraphrase.scorers import Scorer


@dataclass(frozen=True)
class Evaluation(Figures):
    scorer: str
    signature: str
    always_yes: Figures
    unlabelled: int  # left out of every figure but Pearson's r
    pearson: float | None
    topics: list[SliceErrors]


def evaluate(
    scorer: Scorer, labelled_pairs: Sequence[LabelledPair], scores: ArrayLike, threshold: float | None = None
) -> Evaluation:
    """Measure `scores`, one for each pair, at the scorer's own threshold unless another is given."""
    scores = np.asarray(scores, dtype=np.float64)
    threshold = scorer.threshold if threshold is None else threshold
    decided = [item for item in labelled_pairs if item.label is not None]
    labels = np.array([item.label for item in decided], dtype=np.int64)
    decided_scores = scores[[item.label is not None for item in labelled_pairs]]
    grades = [item.grade for item in labelled_pairs if item.grade is not None]
    return Evaluation(
        **vars(measure(labels, decided_scores, threshold)),
        scorer=scorer.name,
        signature=scorer.signature,
        always_yes=always_yes(labels),
        unlabelled=len(labelled_pairs) - len(decided),
        pearson=pearson(grades, scores[[item.grade is not None for item in labelled_pairs]]),
        topics=error_rates(by_topic(decided), is_same(decided_scores, threshold) != labels),
    )


def as_json(result: object) -> dict[str, Any]:
    """Any of this package's results as plain lists, dictionaries and numbers."""
    return dict(TypeAdapter(type(result)).dump_python(result, mode="json"))


def as_html(lines: Sequence[str], *grids: Sequence[Sequence[str]]) -> str:
    """For a notebook: a paragraph for each line, then a table for each grid, whose first row is its header."""

    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    tables = (f"<table>{row(head, 'th')}{''.join(row(cells, 'td') for cells in body)}</table>" for head, *body in grids)
    return "".join([*(f"<p>{escape(line)}</p>" for line in lines), *tables])
