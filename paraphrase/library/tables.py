"""Frames out of the library, and warnings of what was assumed about the tables that came in."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from paraphrase.files.reader import Rejection, left_out
from paraphrase.files.writer import Columns, Rows


def to_frame(columns: Columns, rows: Rows, *, polars: bool = False) -> Any:
    """A pandas frame, or a Polars one. A column of whole numbers with gaps stays whole."""
    if polars:
        import polars as pl

        return pl.DataFrame(list(rows), schema=columns, orient="row")
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=list(columns))
    return frame.astype({name: "Int64" if kind is int else kind for name, kind in columns.items()})


def is_polars(source: object) -> bool:
    return type(source).__module__.startswith("polars")


def warn(notes: Iterable[str], rejected: Sequence[Rejection] = ()) -> None:
    """Warn at the line that called the library."""
    if message := " ".join([*notes, *left_out(rejected)]):
        warnings.warn(message, stacklevel=3)
