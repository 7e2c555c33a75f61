"""Find names with a small BERT tagger."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from paraphrase.cache import Recent
from paraphrase.catalogue import ENTITY_TAGGER
from paraphrase.core.imports import import_models
from paraphrase.core.lazy import once
from paraphrase.resources import model_folder
from paraphrase.text.sentence import Entity
from paraphrase.text.tokens import Token, tokenise, untagged
from paraphrase.text.vocabulary import GLUE

CACHED_TEXTS = 20_000
WINDOW, OVERLAP = 512, 64  # in word pieces
PIECES_A_PASS = 256  # beyond this, attention over a whole row costs more than another pass
MOST_MARKS_IN_A_ROW = 8


class EntityTagger:
    def __init__(self) -> None:
        self._recent = Recent[str, tuple[Entity, ...]](CACHED_TEXTS)

    @once
    def _model(self) -> tuple[Any, Any]:
        folder = model_folder(ENTITY_TAGGER.name)

        from tokenizers import Tokenizer

        network = import_models().AutoModelForTokenClassification.from_pretrained(folder, use_safetensors=True)
        splitter = Tokenizer.from_file(str(folder / "tokenizer.json"))
        splitter.no_padding()
        splitter.enable_truncation(WINDOW, stride=OVERLAP)
        return splitter, network.eval()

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
        splitter, network = self._model
        windows = []
        for n, tokens in enumerate(sentences):
            first = splitter.encode([untagged(token.text) for token in tokens], is_pretokenized=True)
            windows += [(n, place, window) for place, window in enumerate((first, *first.overflowing))]
        pieces: list[list[tuple[int, int, int, str]]] = [[] for _ in sentences]
        for (n, place, window), row in zip(windows, self._classes([window.ids for *_, window in windows]), strict=True):
            pieces[n] += [
                (place, position, token, network.config.id2label[label])
                for position, (token, label) in enumerate(zip(window.word_ids, row, strict=True))
                if token is not None
            ]
        firsts = [{token: label for *_, token, label in sorted(found, reverse=True)} for found in pieces]
        return [[first.get(n, "O") for n in range(len(s))] for first, s in zip(firsts, sentences, strict=True)]

    def _classes(self, windows: Sequence[list[int]]) -> list[list[int]]:
        """Each piece's class. Windows are laid end to end, several to a pass."""
        import torch

        _, network = self._model
        classes = []
        for row in _rows(windows):
            with torch.inference_mode():
                best = network(**_end_to_end(row)).logits[0].argmax(-1)
            classes += [own.tolist() for own in best.split([len(window) for window in row])]
        return classes


def _rows(windows: Sequence[list[int]]) -> list[list[list[int]]]:
    rows: list[list[list[int]]] = []
    for window in windows:
        if not rows or sum(map(len, rows[-1])) + len(window) > PIECES_A_PASS:
            rows.append([])
        rows[-1].append(window)
    return rows


def _end_to_end(windows: Sequence[list[int]]) -> dict[str, Any]:
    """The network's inputs for several windows in one row, where each sees only itself."""
    import torch

    owners = torch.tensor([n for n, window in enumerate(windows) for _ in window])
    return {
        "input_ids": torch.tensor([[piece for window in windows for piece in window]]),
        "position_ids": torch.tensor([[place for window in windows for place in range(len(window))]]),
        "attention_mask": (owners[:, None] == owners)[None, None],
    }


def _worth_reading(tokens: Sequence[Token]) -> list[Token]:
    """A long run of marks or emoji holds no name, and would cost as much as that many words."""
    runs = groupby(tokens, key=lambda token: any(map(str.isalnum, token.text)))
    return [token for is_word, run in runs for token in list(run)[: None if is_word else MOST_MARKS_IN_A_ROW]]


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
