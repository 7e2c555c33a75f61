"""Compare two documents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paraphrase.library.current import workspace

if TYPE_CHECKING:
    from paraphrase.documents.report import Diff


def diff(a: str, b: str, scorer: str = "strict", *, threshold: float | None = None) -> Diff:
    """Whether two texts of up to 50,000 characters state the `same` facts, with their `differences` and `pieces`."""
    from paraphrase.api import diff as service

    return service.diff(workspace(), a, b, scorer, threshold)
