"""Commands take their options from their use case, and share a few of their own."""

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from types import NoneType
from typing import Annotated, Any

import typer

from paraphrase.api.options import Option, options_of

Command = Callable[..., None]

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Output = Annotated[Path | None, typer.Option(help="Write here, in the format that the name ends in.")]
PairsFile = Annotated[Path, typer.Argument(help="Pairs as CSV, TSV, JSON Lines, JSON, xlsx or Parquet.")]
ListFile = Annotated[Path, typer.Argument(help="A text a line, or any table with a column of texts.")]

_ABOUT_THE_FILE = {"a", "b", "label", "same", "positive_from", "column", "sheet", "header"}


def with_options(use_case: Callable[..., object], *, without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command its use case's options, which it receives as `**options`."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command, eval_str=True)
        own = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
        taken = [
            _parameter(name, option)
            for name, option in options_of(use_case).items()
            if name not in without and name not in signature.parameters
        ]
        vars(command)["__signature__"] = signature.replace(parameters=[*own, *taken])
        command.__annotations__ = {one.name: one.annotation for one in [*own, *taken]}
        return command

    return decorate


def _parameter(name: str, option: Option) -> inspect.Parameter:
    """An option that takes a list may be repeated."""
    kind: Any = next((wider for wider in (list[str], Path) if wider in option.types), option.types[0])
    flag = name.replace("_", "-")
    declared = typer.Option(
        f"--{flag}/--no-{flag}" if option.types == [bool, NoneType] else f"--{flag}",
        help=option.help.replace("`", ""),
        rich_help_panel="Reading the file" if name.removeprefix("against_") in _ABOUT_THE_FILE else None,
    )
    if option.default is None:
        kind = kind | None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=option.default, annotation=Annotated[kind, declared]
    )
