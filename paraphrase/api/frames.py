"""Results as pandas or Polars frames, and warnings about the tables that came in."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, ParamSpec, Protocol

from paraphrase.errors import InputWarning
from paraphrase.files import names
from paraphrase.files.writer import Columns, Rows

Options = ParamSpec("Options")


class Tabular(Protocol):
    def frame(self) -> Any: ...


def returning_frame(use_case: Callable[Options, Tabular], name: str) -> Callable[Options, Any]:
    """A use case as Python's users call it: with the same options and help, and its result as a frame."""

    @wraps(use_case)
    def call(*args: Options.args, **kwargs: Options.kwargs) -> Any:
        return use_case(*args, **kwargs).frame()

    call.__name__ = call.__qualname__ = name
    vars(call)["__signature__"] = inspect.signature(use_case).replace(return_annotation="DataFrame")
    return call


def warn(notes: Iterable[str]) -> None:
    """Warn at the line that called into the package."""
    if message := " ".join(notes):
        level, caller = 1, inspect.currentframe()
        while caller and caller.f_globals.get("__name__", "").startswith("paraphrase."):
            level, caller = level + 1, caller.f_back
        warnings.warn(message, InputWarning, stacklevel=level)


def is_polars(source: object) -> bool:
    return type(source).__module__.startswith("polars")


def to_frame(columns: Columns, rows: Rows, *, polars: bool = False) -> Any:
    """A column of `object` holds the caller's own values, and gets the type that they have."""
    if polars:
        import polars as pl

        schema = {name: None if kind is object else kind for name, kind in columns.items()}
        return pl.DataFrame(list(rows), schema=schema, orient="row", infer_schema_length=None, strict=False)
    import pandas as pd

    cells = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    return pd.DataFrame({name: _typed(cells[name], kind) for name, kind in columns.items()}, index=cells.index)


def _typed(column: Any, kind: type) -> Any:
    """Whole numbers with gaps stay whole, since a float cannot tell ids above 2^53 apart."""
    import pandas as pd

    if kind is not object:
        return column.astype("Int64" if kind is int else kind)
    if column.hasnans and pd.api.types.infer_dtype(column, skipna=True) == "integer":
        fits = all(-(2**63) <= number < 2**63 for number in column.dropna())
        return pd.Series(column.tolist(), column.index, "Int64") if fits else column
    return column.infer_objects()


def own_frame(source: object) -> Any:
    """The caller's frame, or their Series as a frame of one column under its name. None for any other table."""
    import narwhals as nw

    if nw.dependencies.is_pandas_series(source):
        return source.to_frame("text" if source.name is None else source.name)
    if nw.dependencies.is_polars_series(source):
        return source.to_frame(source.name or "text")
    if nw.dependencies.is_pandas_dataframe(source):
        return source
    return source.lazy().collect() if is_polars(source) else None  # type: ignore[attr-defined]


def extended(frame: Any, lines: Sequence[int], added: Columns, rows: Rows) -> Any:
    """The caller's rows at these lines, with their own types and index, and then the `added` columns."""
    clashing = [name for name in frame.columns if name in added]
    renamed = dict(zip(clashing, names.distinct(clashing, taken=[*added, *map(str, frame.columns)]), strict=True))
    places = [line - 1 for line in lines]
    new = to_frame(added, rows if added else [], polars=is_polars(frame))
    if is_polars(frame):
        return frame[places].rename(renamed).with_columns(new.get_columns())
    return frame.iloc[places].rename(columns=renamed).assign(**{name: new[name].array for name in added})
