"""DeepParaphrase. The design's switches give SentMod, Pair-wise, both together, and both with statistical features."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from paraphrase.scorers import Scores
from paraphrase.scorers.deep.extras import PAIR_FEATURES, WORD_TRAITS
from paraphrase.scorers.deep.features import STATES, feature_count
from paraphrase.scorers.deep.inputs import Inputs
from paraphrase.scorers.deep.model import WIDTH, Design
from paraphrase.text.embeddings import Vectors

WINDOW = 3
NGRAM_WIDTHS = (1, 2)
WORD_SCALE = 4  # vectors of length 1 are too faint for the LSTM's gates
OPEN_GATE = 2.0
TYPICAL_TOKENS = 8
BATCH_PAIRS = 64


class SentenceModel(nn.Module):
    """Section 4.1: n-gram filters over the word vectors, max-pooling, and an LSTM whose state stands for the text.

    Pooling leaves the LSTM one step, from an empty state. So it needs no forget gate and no recurrent weights.
    """

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv1d(design.word_size, design.word_filters, width, padding=width - 1) for width in NGRAM_WIDTHS
        )
        pooled_size = len(NGRAM_WIDTHS) * design.word_filters
        self.input_gate = nn.Linear(pooled_size, design.state_size)
        self.cell = nn.Linear(pooled_size, design.state_size)
        self.output_gate = nn.Linear(pooled_size, design.state_size)

        # At first the LSTM passes each filter on unmixed, so states agree wherever two texts share a strongest word.
        nn.init.eye_(self.cell.weight)
        nn.init.zeros_(self.cell.bias)
        for gate in (self.input_gate, self.output_gate):
            nn.init.zeros_(gate.weight)
            nn.init.constant_(gate.bias, OPEN_GATE)
        for convolution in self.convolutions:
            nn.init.zeros_(convolution.get_parameter("bias"))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        tokens = words.shape[2]
        is_real = (torch.arange(tokens) < lengths[:, None])[:, None]
        # The padding is on both sides, and the last responses are those of the n-grams that start at each token.
        responses = [convolution(words)[:, :, -tokens:].relu() * is_real for convolution in self.convolutions]
        pooled = torch.cat([response.max(dim=2).values for response in responses], dim=1)
        cell = self.input_gate(pooled).float().sigmoid() * self.cell(pooled).float().tanh()
        state: Tensor = self.output_gate(pooled).float().sigmoid() * cell.tanh()
        return state


class UnpooledSentenceModel(nn.Module):
    """The LSTM reads the filters' responses word by word. No recipe trains this now, but users have stored it."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(design.word_size, design.word_filters, WINDOW, padding="same")
        self.lstm = nn.LSTM(design.word_filters, design.state_size, batch_first=True)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        states, _ = self.lstm(self.convolution(words).relu().mT)
        last: Tensor = states[torch.arange(len(words)), lengths - 1]
        return last


class MatrixModel(nn.Module):
    """Section 4.2: filters slide down the rows of a similarity matrix, and each keeps its strongest response.

    Two things are added to the paper's. A filter sees each row's best match, wherever that stands; and its responses
    are also summed, since a maximum cannot count the words left unmatched.
    """

    def __init__(self, design: Design) -> None:
        super().__init__()
        traits = WORD_TRAITS if design.extras else 0
        self.convolution = nn.Conv1d(traits + 1 + WIDTH, design.matrix_filters, WINDOW)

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
        sentence_model = SentenceModel if design.pooled else UnpooledSentenceModel
        self.sentences = sentence_model(design) if design.sentences else None
        self.matrix = MatrixModel(design) if design.matrix else None
        self.dropout = nn.Dropout(dropout)
        features = feature_count(design.features) + (PAIR_FEATURES if design.extras else 0)
        self.register_buffer("means", torch.zeros(features))
        self.register_buffer("deviations", torch.ones(features))
        differences = design.state_size if design.sentences else 0
        cosine = 1 if STATES in design.features else 0
        matches = 4 * design.matrix_filters if design.matrix else 0  # a maximum and a sum, by rows and by columns
        self.hidden = nn.Linear(features + differences + cosine + matches, design.hidden_size)
        self.output = nn.Linear(design.hidden_size, 1)

        # Start from "a larger difference means different". Beside a matrix, only half of the hidden units do.
        if design.sentences:
            units = design.hidden_size // 2 if design.matrix else design.hidden_size
            self.hidden.weight.data[:units, features : features + differences].abs_()
            self.output.weight.data[:, :units].abs_().neg_()

    def forward(self, batch: Sequence[Inputs], *, bfloat16: bool = False) -> Tensor:
        """The log-odds of "same meaning" for each pair, in the order given. `bfloat16` speeds up training."""
        texts = [pair.a for pair in batch] + [pair.b for pair in batch]
        lengths = torch.tensor([len(text) for text in texts])
        parts = [(self._features(batch) - self.means) / self.deviations] if self.design.features else []
        if self.sentences:
            # Both texts of a pair lose the same dimensions, or dropout itself would make them differ.
            kept = self.dropout(torch.ones(len(batch), 1, self.design.word_size)).repeat(2, 1, 1)
            words = _padded([np.array(text) for text in texts]) * (WORD_SCALE * kept)
            with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
                a, b = self.sentences(words.mT, lengths).chunk(2)
            parts.append((a - b).abs())
            if STATES in self.design.features:
                parts.append(torch.cosine_similarity(a, b)[:, None])
        if self.matrix:
            matrices = _padded([pair.matrix for pair in batch] + [pair.matrix.T for pair in batch])
            traits = _padded([pair.traits[side] for side in (0, 1) for pair in batch])
            parts += self.dropout(self.matrix(matrices, lengths, traits)).chunk(2)
        logits: Tensor = self.output(self.dropout(self.hidden(torch.cat(parts, dim=1)).relu()))
        return logits[:, 0]

    def _features(self, batch: Sequence[Inputs]) -> Tensor:
        return torch.from_numpy(np.array([pair.features for pair in batch]))

    @torch.inference_mode()
    def log_odds(self, pairs: Sequence[Inputs]) -> Scores:
        """The mean of both orders."""
        by_length = sorted(range(len(pairs)), key=lambda row: pairs[row].length)
        scores = np.empty(len(pairs))
        for start in range(0, len(pairs), BATCH_PAIRS):
            rows = by_length[start : start + BATCH_PAIRS]
            logits = self([pairs[row] for row in rows]) + self([pairs[row].swapped() for row in rows])
            scores[rows] = logits.numpy() / 2
        return scores

    def standardise(self, pairs: Sequence[Inputs]) -> None:
        """Scale each statistical feature by its mean and deviation in these pairs."""
        if self.design.features:
            self.deviations, self.means = torch.std_mean(self._features(pairs), dim=0)
            self.deviations.clamp_(min=0.01)

    def weights(self) -> dict[str, Vectors]:
        """The sentence model's are nearly all of them, and are stored at half the size."""
        return {
            name: (tensor.half() if name.startswith("sentences.") else tensor).numpy()
            for name, tensor in self.state_dict().items()
        }

    @classmethod
    def restore(cls, design: Design, weights: dict[str, Vectors]) -> "DeepParaphrase":
        with torch.device("meta"):  # draws no random numbers, which a training run in another thread relies on
            network = cls(design)
        network.load_state_dict({name: torch.tensor(array).float() for name, array in weights.items()}, assign=True)
        return network.eval()


def _padded(arrays: Sequence[Vectors]) -> Tensor:
    """Arrays of any size as one tensor, filled out with zeros."""
    padded = np.zeros((len(arrays), max(map(len, arrays)), max(array.shape[1] for array in arrays)), dtype=np.float32)
    for place, array in zip(padded, arrays, strict=True):
        place[: array.shape[0], : array.shape[1]] = array
    return torch.from_numpy(padded)
