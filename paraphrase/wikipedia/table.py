"""The built-in counts: a table of names, each with the numbers of the articles that hold it."""

import re
import unicodedata
from bisect import bisect_left
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paraphrase.core.lazy import once
from paraphrase.wikipedia.nwd import Counts

TABLE = Path(__file__).parent / "data" / "names.npz"

# Articles are stored as the gaps between their numbers, a row for each byte: the high rows compress to little.
SHIFTS = np.array([[0], [8], [16]], dtype=np.int32)


def folded(text: str) -> str:
    """As the local index reads it: words without case, accents or the punctuation between them."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return " ".join(re.findall(r"[^\W_]+", plain))


class NameTable:
    """A name that is not in the table has a count of 0. The names are read on the first count."""

    def __init__(self, path: Path = TABLE) -> None:
        self.path = path
        with np.load(path) as file:
            self.name, self.articles = str(file["name"]), int(file["articles"])

    def counts(self, a: str, b: str) -> Counts:
        first, second = self._holding(a), self._holding(b)
        holds_first = np.zeros(self.articles, dtype=bool)
        holds_first[first] = True
        return Counts(len(first), len(second), int(holds_first[second].sum()), self.articles)

    known = counts

    def _holding(self, name: str) -> NDArray[np.int64]:
        names, starts, gaps = self._columns
        wanted = folded(name)
        place = bisect_left(names, wanted)
        if names[place : place + 1] != [wanted]:
            return np.empty(0, dtype=np.int64)
        return np.cumsum((gaps[:, starts[place] : starts[place + 1]] << SHIFTS).sum(axis=0))

    @once
    def _columns(self) -> tuple[list[str], NDArray[np.int64], NDArray[np.uint8]]:
        with np.load(self.path) as file:
            return file["names"].tobytes().decode().split("\n"), np.append(0, file["sizes"].cumsum()), file["gaps"]
