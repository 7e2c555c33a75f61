"""Which words the neural verdict leans on, found by taking them out one at a time."""

from dataclasses import dataclass
from typing import Literal

from paraphrase.core.pair import Pair
from paraphrase.core.progress import Progress, in_chunks, silent
from paraphrase.documents.long_pairs import judge_pairs
from paraphrase.errors import InputError
from paraphrase.scorers import Judge
from paraphrase.text.tokens import Token, tokenise

MAX_WORDS = 160
CHUNK_PAIRS = 8


@dataclass(frozen=True)
class Removal:
    side: Literal["a", "b"]
    token: Token
    probability: float  # without the word
    change: float  # from the whole pair's probability


def removals(scorer: Judge, pair: Pair, progress: Progress = silent) -> list[Removal]:
    """The effect of removing each word, largest first. A text's only word is not removed."""
    words = [[token for token in tokenise(text) if not token.is_punctuation] for text in pair]
    if (count := sum(map(len, words))) > MAX_WORDS:
        raise InputError(
            f"Removing words runs the model once a word, up to {MAX_WORDS} words, and this pair has {count}. "
            "Compare shorter texts."
        )
    trials: list[tuple[Literal["a", "b"], Token, Pair]] = []
    trials += [("a", word, Pair(_without(pair.a, word), pair.b)) for word in words[0] if len(words[0]) > 1]
    trials += [("b", word, Pair(pair.a, _without(pair.b, word))) for word in words[1] if len(words[1]) > 1]
    pairs = [pair, *(shortened for *_, shortened in trials)]
    scores: list[float] = []
    for chunk in in_chunks(pairs, CHUNK_PAIRS, progress, "Removing each word in turn"):
        scores += [verdict.score for verdict in judge_pairs(scorer, chunk)]
    whole, *without = scores
    found = [Removal(side, word, score, score - whole) for (side, word, _), score in zip(trials, without, strict=True)]
    return sorted(found, key=lambda removal: -abs(removal.change))


def _without(text: str, token: Token) -> str:
    return f"{text[: token.start].rstrip()} {text[token.end :].lstrip()}".strip()
