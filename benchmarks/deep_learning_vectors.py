"""Paper 2's network with word vectors that go on learning. It is measured by deep_differences.py, and not shipped."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from paraphrase.scorers.deep.design import WIDTH, Design
from paraphrase.scorers.deep.inputs import Inputs
from paraphrase.scorers.deep.network import DeepParaphrase


class LearningVectors(DeepParaphrase):
    """Each training word has a learnt shift, which both the sentence model and the matrix see.

    The inputs must hold whole vectors, not their first components, so that their products are the matrix. Only a
    batch's rows move, by plain gradient descent: that is Adadelta's own step for gradients well below 0.001.
    """

    def __init__(self, design: Design, dropout: float, *, words: Sequence[str], dimensions: int, rate: float) -> None:
        super().__init__(design, dropout)
        self._rows = {word: row for row, word in enumerate(words, 1)}  # row 0 is for padding and unseen words
        self._rate = rate
        self.shifts = nn.Parameter(torch.zeros(1 + len(words), dimensions))

    def embed(self, batch: Sequence[Inputs]) -> tuple[Tensor, Tensor]:
        words, matrices = super().embed(batch)
        texts = [[self._rows.get(word, 0) for word in pair.words[side]] for side in (0, 1) for pair in batch]
        padded = pad_sequence([torch.tensor(text) for text in texts], batch_first=True)
        rows, places = padded.unique(return_inverse=True)
        shifts = self.shifts.data[rows]
        if self.training:
            shifts.requires_grad_().register_hook(partial(self._descend, rows))
        words = words + nn.functional.embedding(places, shifts)
        a, b = words[:, :WIDTH].chunk(2)
        products = a @ b.mT
        by_rule = (matrices == 0) | (matrices == 1)  # padding, numbers, words without a vector, and the same lemma
        return words[:, :, : self.design.word_size], matrices.where(by_rule, torch.cat([products, products.mT]))

    def _descend(self, rows: Tensor, gradient: Tensor) -> None:
        self.shifts.data.index_add_(0, rows, gradient * (rows > 0)[:, None], alpha=-self._rate)
