"""Find names with a small BERT tagger."""

from collections.abc import Iterator, Sequence

from paraphrase.cache import Recent
from paraphrase.catalogue import ENTITY_TAGGER
from paraphrase.core.lazy import once
from paraphrase.inference.checkpoint import Checkpoint
from paraphrase.inference.network import CompiledNetwork
from paraphrase.resources import model_folder
from paraphrase.text.sentence import Entity
from paraphrase.text.tokens import Token, tokenise, untagged
from paraphrase.text.vocabulary import GLUE

CACHED_TEXTS = 20_000
WINDOW, OVERLAP = 512, 64  # in word pieces
MOST_MARKS_IN_A_ROW = 8


class EntityTagger:
    def __init__(self) -> None:
        self._recent = Recent[str, tuple[Entity, ...]](CACHED_TEXTS)

    @once
    def _network(self) -> CompiledNetwork:
        network = CompiledNetwork(Checkpoint(model_folder(ENTITY_TAGGER.name)), "fp32")
        network.tokeniser.enable_truncation(WINDOW, stride=OVERLAP)
        return network

    def of(self, text: str) -> tuple[Entity, ...]:
        return self.of_all([text])[0]

    def of_all(self, texts: Sequence[str]) -> list[tuple[Entity, ...]]:
        """Each text's entities. Recent texts are remembered, so tag a batch here before reading its sentences."""
        return self._recent.answers(texts, self._find)

    def _find(self, texts: Sequence[str]) -> Iterator[tuple[Entity, ...]]:
        tokens = [_worth_reading(tokenise(text)) for text in texts]
        for text, its_tokens, labels in zip(texts, tokens, self._labels(tokens), strict=True):
            yield tuple(join_names(text, its_tokens, labels))

    def _labels(self, sentences: Sequence[Sequence[Token]]) -> list[list[str]]:
        """A token's label is that of its first word piece. A long text is read in overlapping windows."""
        network, names = self._network, self._network.checkpoint.labels
        windows = []
        for n, tokens in enumerate(sentences):
            first = network.tokeniser.encode([untagged(token.text) for token in tokens], is_pretokenized=True)
            windows += [(n, window) for window in (first, *first.overflowing)]
        labels: list[dict[int | None, str]] = [{} for _ in sentences]
        for (n, window), logits in zip(windows, network.run([window.ids for _, window in windows]), strict=True):
            for token, best in zip(window.word_ids, logits[: len(window)].argmax(axis=1), strict=True):
                labels[n].setdefault(token, names[best])
        return [
            [found.get(n, "O") for n in range(len(tokens))] for found, tokens in zip(labels, sentences, strict=True)
        ]


def _worth_reading(tokens: Sequence[Token]) -> list[Token]:
    """A long run of marks or emoji holds no name, and would cost as much as that many words."""
    kept: list[Token] = []
    marks_in_a_row = 0
    for token in tokens:
        marks_in_a_row = 0 if any(map(str.isalnum, token.text)) else marks_in_a_row + 1
        if marks_in_a_row <= MOST_MARKS_IN_A_ROW:
            kept.append(token)
    return kept


def join_names(text: str, tokens: Sequence[Token], labels: Sequence[str]) -> Iterator[Entity]:
    """Gather tokens labelled B-KIND (begins) and I-KIND (continues) into entities; O is outside any.

    A @handle is always a name, and it or a #hashtag is a name by itself.
    """
    runs: list[tuple[str, list[Token]]] = []
    previous = "O"
    for token, label in zip(tokens, labels, strict=True):
        hyphenated = bool(runs) and text[runs[-1][1][-1].end : token.start] == "-"  # Wal-Mart
        if untagged(token.text) != token.text:
            if label != "O" or token.text.startswith("@"):
                runs.append((label[2:] or "MISC", [token]))
            label = "O"
        elif (label.startswith("I-") and previous != "O") or (label != "O" and hyphenated):
            runs[-1][1].append(token)
        elif label != "O":
            runs.append((label[2:], [token]))
        previous = label
    for kind, run in runs:
        if solid := [token for token in run if _can_bound_a_name(token)]:
            start, end = solid[0].start, solid[-1].end
            yield Entity(text[start:end], start, end, kind)


def _can_bound_a_name(token: Token) -> bool:
    """Not punctuation, nor "The" or a possessive; but "WHO" can."""
    return any(map(str.isalnum, token.text)) and (token.lower not in GLUE or token.text.isupper())
