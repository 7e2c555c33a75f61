"""Which parts of the paper's architecture a network has, and how large they are."""

from dataclasses import dataclass, replace

WIDTH = 64  # tokens of each text that the similarity matrix covers


@dataclass(frozen=True)
class Design:
    sentences: bool  # section 4.1: CNN, LSTM, difference
    matrix: bool  # section 4.2: word similarities, convolved both ways
    features: tuple[int, ...] = ()  # section 4.3, by the paper's numbers
    extras: bool = False  # not in the paper: see extras.py
    word_size: int = 64
    word_filters: int = 24
    state_size: int = 24
    matrix_filters: int = 16
    hidden_size: int = 32

    def enlarged(self) -> "Design":
        """The same parts at a size usual for such networks."""
        return replace(self, word_size=300, word_filters=100, state_size=100, matrix_filters=100, hidden_size=100)


DESIGNS = {
    "sentmod": Design(sentences=True, matrix=False),
    "pairwise": Design(sentences=False, matrix=True),
    "deep": Design(sentences=True, matrix=True),
    "augdeep": Design(sentences=True, matrix=True, features=(1, 2, 3, 4, 5, 6, 7)),
}
