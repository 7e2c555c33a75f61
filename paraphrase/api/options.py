"""A use case's signature and docstring declare its options. The command line and HTTP read them from there."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

_DOCUMENTED = re.compile(r"^    (\w+): (.*(?:\n {8}.*)*)", re.MULTILINE)  # an entry under "Args:"


class Option(NamedTuple):
    types: list[Any]  # those that a person can write out, which leaves out functions and frames
    default: Any
    help: str


def options_of(use_case: Callable[..., object]) -> dict[str, Option]:
    """The parameters that have a default and can be written out, in their order."""
    entries = _DOCUMENTED.findall(inspect.getdoc(use_case) or "")
    helps = {name: " ".join(text.split()) for name, text in entries}
    options = {}
    for name, parameter in inspect.signature(use_case, eval_str=True).parameters.items():
        types = _written_types(parameter.annotation)
        if parameter.default is not parameter.empty and any(kind is not NoneType for kind in types):
            options[name] = Option(types, parameter.default, helps.get(name, ""))
    return options


def _written_types(annotation: Any) -> list[Any]:
    types: list[Any] = []
    for kind in get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]:
        if get_origin(kind) in (list, Sequence, Iterable):
            types.append(list[str])
        elif kind in (str, int, float, bool, Path, NoneType) or get_origin(kind) is Literal:
            types.append(kind)
    return types
