"""DeepParaphrase. The design's switches give SentMod, Pair-wise, both together, and both with statistical features."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from paraphrase.scorers import Scores
from paraphrase.scorers.deep.design import WIDTH, Design
from paraphrase.scorers.deep.extras import PAIR_FEATURES, WORD_TRAITS
from paraphrase.scorers.deep.features import STATES, feature_count
from paraphrase.scorers.deep.inputs import Inputs
from paraphrase.text.embeddings import Vectors

WINDOW = 3
WORD_SCALE = 4  # the reduced vectors are shorter than 1, too faint for the LSTM's gates
FORGET_BIAS = 2  # so that the last state still holds the first words when training starts
TYPICAL_TOKENS = 8
BATCH_PAIRS = 64


class SentenceModel(nn.Module):
    """Section 4.1: n-gram filters over the word vectors, then an LSTM whose last state stands for the text."""

    def __init__(self, design: Design, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout1d(dropout)
        self.convolution = nn.Conv1d(design.word_size, design.word_filters, WINDOW, padding="same")
        self.lstm = nn.LSTM(design.word_filters, design.state_size, batch_first=True)
        self.get_parameter("lstm.bias_hh_l0").data.chunk(4)[1].add_(FORGET_BIAS)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        # Both texts of a pair lose the same dimensions, or dropout itself would make them differ.
        kept = self.dropout(torch.ones(len(words) // 2, words.shape[2], 1)).repeat(2, 1, 1)
        states, _ = self.lstm(self.convolution(WORD_SCALE * kept * words.mT).relu().mT)
        last: Tensor = states[torch.arange(len(words)), lengths - 1]
        return last.chunk(2)


class MatrixModel(nn.Module):
    """Section 4.2: filters slide down the rows of a similarity matrix, and each keeps its strongest response.

    Two things are added to the paper's. A filter sees each row's best match, wherever that stands; and its responses
    are also summed, since a maximum cannot count the words left unmatched.
    """

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(design.extras * WORD_TRAITS + 1 + WIDTH, design.matrix_filters, WINDOW)

    def forward(self, rows: Tensor, lengths: Tensor, traits: Tensor) -> Tensor:
        real = (torch.arange(rows.shape[1]) < lengths[:, None])[:, :, None]
        best = 2 * rows.amax(dim=2, keepdim=True).clamp(min=0) - 1
        channels = torch.cat([traits, best * real, rows], dim=2).mT
        # Columns that no text of the batch reaches would only multiply zeros.
        weights = self.convolution.weight[:, : channels.shape[1]]
        responses = torch.conv1d(channels, weights, self.convolution.bias, padding="same")
        responses = responses.relu() * real.mT
        return torch.cat([responses.max(dim=2).values, responses.sum(dim=2) / TYPICAL_TOKENS], dim=1)


class DeepParaphrase(nn.Module):
    means: Tensor
    deviations: Tensor

    def __init__(self, design: Design, dropout: float = 0.0) -> None:
        super().__init__()
        self.design = design
        self.sentences = SentenceModel(design, dropout) if design.sentences else None
        self.matrix = MatrixModel(design) if design.matrix else None
        self.dropout = nn.Dropout(dropout)
        given = feature_count(design.features) + design.extras * PAIR_FEATURES
        self.register_buffer("means", torch.zeros(given))
        self.register_buffer("deviations", torch.ones(given))
        learnt = design.sentences * design.state_size + design.matrix * 4 * design.matrix_filters
        self.hidden = nn.Linear(given + learnt + (STATES in design.features), design.hidden_size)
        self.output = nn.Linear(design.hidden_size, 1)

    def forward(self, batch: Sequence[Inputs]) -> Tensor:
        """The log-odds of "same meaning" for each pair, in the order given."""
        words, matrices = self.embed(batch)
        lengths = torch.tensor([len(pair.a) for pair in batch] + [len(pair.b) for pair in batch])
        parts = [(self._features(batch) - self.means) / self.deviations] if self.design.features else []
        if self.sentences:
            a, b = self.sentences(words, lengths)
            parts.append(self.dropout((a - b).abs()))
            if STATES in self.design.features:
                parts.append(torch.cosine_similarity(a, b)[:, None])
        if self.matrix:
            traits = _padded([pair.traits[side] for side in (0, 1) for pair in batch])
            parts += self.dropout(self.matrix(matrices, lengths, traits)).chunk(2)
        logits: Tensor = self.output(self.dropout(self.hidden(torch.cat(parts, dim=1)).relu()))
        return logits[:, 0]

    def embed(self, batch: Sequence[Inputs]) -> tuple[Tensor, Tensor]:
        """Each text's word vectors, and its similarities with the other text: all first texts, then all second."""
        words = _padded([pair.a for pair in batch] + [pair.b for pair in batch])
        return words, _padded([pair.matrix for pair in batch] + [pair.matrix.T for pair in batch])

    def _features(self, batch: Sequence[Inputs]) -> Tensor:
        return torch.from_numpy(np.array([pair.features for pair in batch]))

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
        if self.design.features:
            self.deviations, self.means = torch.std_mean(self._features(pairs), dim=0)
            self.deviations.clamp_(min=0.01)

    def weights(self) -> dict[str, Vectors]:
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}

    @classmethod
    def restore(cls, design: Design, weights: dict[str, Vectors]) -> "DeepParaphrase":
        with torch.device("meta"):  # draws no random numbers, which a training run in another thread relies on
            network = cls(design)
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, assign=True)
        return network.eval()


def _padded(arrays: Sequence[Vectors]) -> Tensor:
    """Arrays of any size as one tensor, filled out with zeros."""
    padded = np.zeros((len(arrays), max(map(len, arrays)), max(array.shape[1] for array in arrays)), dtype=np.float32)
    for place, array in zip(padded, arrays, strict=True):
        place[: array.shape[0], : array.shape[1]] = array
    return torch.from_numpy(padded)
