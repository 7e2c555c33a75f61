"""Remember a model's recent answers, where it is asked for a batch at a time."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from cachetools import LRUCache

Answer = TypeVar("Answer")


class Recent(Generic[Answer]):
    def __init__(self, size: int) -> None:
        self._answers: LRUCache[str, Answer] = LRUCache(size)
        self._lock = threading.Lock()

    def answers(self, texts: Sequence[str], model: Callable[[list[str]], Iterable[Answer]]) -> list[Answer]:
        """One for each text. The model is run once, on those that are not remembered."""
        with self._lock:
            found = {text: self._answers[text] for text in texts if text in self._answers}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(zip(new, model(new), strict=True))
            with self._lock:
                self._answers.update((text, found[text]) for text in new)
        return [found[text] for text in texts]
