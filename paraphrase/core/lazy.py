"""Costly things built on first use, once, however many threads ask."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Built = TypeVar("Built")


class once(Generic[Built]):
    """Like `functools.cached_property`, with a lock for each instance while it is computed. Failures are not kept."""

    def __init__(self, build: Callable[[Any], Built]) -> None:
        self._build = build
        self.__doc__ = build.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Built:
        values = vars(instance)
        with values.setdefault(f"{self._name}:lock", threading.RLock()):
            if self._name not in values:
                values[self._name] = self._build(instance)
        value: Built = values[self._name]
        return value
