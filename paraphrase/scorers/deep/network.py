"""DeepParaphrase. The design's switches give SentMod, Pair-wise, both together, and both with statistical features."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from paraphrase.scorers import Scores
from paraphrase.scorers.deep.design import WIDTH, Design
from paraphrase.scorers.deep.features import STATES, feature_count
from paraphrase.scorers.deep.inputs import Inputs
from paraphrase.text.embeddings import Vectors

WINDOW = 3
BATCH_PAIRS = 64


class SentenceModel(nn.Module):
    """Section 4.1: n-gram filters over the word vectors, then an LSTM whose last state stands for the text."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(design.word_size, design.filters, WINDOW, padding="same")
        self.lstm = nn.LSTM(design.filters, design.state_size, batch_first=True)

    def forward(self, texts: Sequence[Vectors]) -> Tensor:
        words, lengths = _padded(texts)
        states, _ = self.lstm(self.convolution(words.mT).relu().mT)
        last: Tensor = states[torch.arange(len(texts)), lengths - 1]
        return last


class MatrixModel(nn.Module):
    """Section 4.2: filters slide down the rows of a similarity matrix, and each keeps its strongest response."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(WIDTH, design.filters, WINDOW, padding="same")

    def forward(self, matrices: Sequence[Vectors]) -> Tensor:
        rows, lengths = _padded(matrices, WIDTH)
        real = torch.arange(rows.shape[1]) < lengths[:, None]
        responses: Tensor = self.convolution(rows.mT).relu()
        return (responses * real[:, None]).amax(dim=2)


class DeepParaphrase(nn.Module):
    feature_means: Tensor
    feature_deviations: Tensor

    def __init__(self, design: Design, dropout: float = 0.0) -> None:
        super().__init__()
        self.design = design
        self.sentences = SentenceModel(design) if design.sentences else None
        self.matrix = MatrixModel(design) if design.matrix else None
        self.dropout = nn.Dropout(dropout)
        count = feature_count(design.features)
        self.register_buffer("feature_means", torch.zeros(count))
        self.register_buffer("feature_deviations", torch.ones(count))
        learnt = design.sentences * design.state_size + design.matrix * 2 * design.filters
        self.hidden = nn.Linear(learnt + count + (STATES in design.features), design.hidden_size)
        self.output = nn.Linear(design.hidden_size, 1)

    def forward(self, batch: Sequence[Inputs]) -> Tensor:
        """The log-odds of "same meaning" for each pair, in the order given."""
        features = torch.from_numpy(np.stack([pair.features for pair in batch]))
        parts = [(features - self.feature_means) / self.feature_deviations]
        if self.sentences:
            a, b = self.sentences([pair.a for pair in batch] + [pair.b for pair in batch]).chunk(2)
            parts.append(self.dropout((a - b).abs()))
            if STATES in self.design.features:
                parts.append(torch.cosine_similarity(a, b)[:, None])
        if self.matrix:
            both_ways = [pair.matrix for pair in batch] + [pair.matrix.T for pair in batch]
            parts += self.dropout(self.matrix(both_ways)).chunk(2)
        logits: Tensor = self.output(self.dropout(self.hidden(torch.cat(parts, dim=1)).relu()))
        return logits[:, 0]

    @torch.inference_mode()
    def probabilities(self, pairs: Sequence[Inputs]) -> Scores:
        """From the mean log-odds of both orders."""
        by_length = sorted(range(len(pairs)), key=lambda row: pairs[row].length)
        scores = np.empty(len(pairs))
        for start in range(0, len(pairs), BATCH_PAIRS):
            rows = by_length[start : start + BATCH_PAIRS]
            logits = self([pairs[row] for row in rows]) + self([pairs[row].swapped() for row in rows])
            scores[rows] = (logits / 2).sigmoid().numpy()
        return scores

    def standardise(self, pairs: Sequence[Inputs]) -> None:
        """Scale each statistical feature by its mean and deviation in these pairs."""
        features = np.stack([pair.features for pair in pairs])
        self.feature_means = torch.from_numpy(features.mean(axis=0))
        self.feature_deviations = torch.from_numpy(features.std(axis=0)).clamp(min=0.01)

    def weights(self) -> dict[str, Vectors]:
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}

    @classmethod
    def restore(cls, design: Design, weights: dict[str, Vectors]) -> "DeepParaphrase":
        with torch.device("meta"):  # draws no random numbers, which a training run in another thread relies on
            network = cls(design)
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, assign=True)
        return network.eval()


def _padded(arrays: Sequence[Vectors], width: int | None = None) -> tuple[Tensor, Tensor]:
    """Arrays of any length as one tensor, filled out with zeros, and their lengths."""
    lengths = [len(array) for array in arrays]
    padded = np.zeros((len(arrays), max(lengths), width or arrays[0].shape[1]), dtype=np.float32)
    for place, array in zip(padded, arrays, strict=True):
        place[: array.shape[0], : array.shape[1]] = array
    return torch.from_numpy(padded), torch.tensor(lengths)
