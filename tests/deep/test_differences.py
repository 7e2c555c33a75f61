import numpy as np
import pytest
import torch

from benchmarks.deep_differences import table
from benchmarks.deep_learning_vectors import LearningVectors
from paraphrase.core.pair import Pair
from paraphrase.scorers.deep.design import DESIGNS
from paraphrase.scorers.deep.inputs import Reader
from paraphrase.scorers.deep.network import DeepParaphrase
from paraphrase.scorers.deep.space import Space


def test_learning_vectors_start_as_the_frozen_ones_and_only_a_batchs_words_move(analyser, random_vectors):
    design, whole = DESIGNS["deep"], Space(np.zeros(128, dtype=np.float32), np.eye(128, dtype=np.float32))
    batch = Reader(analyser, random_vectors, random_vectors, whole, design).read([Pair("7 cats purr", "cat sleeps")])
    torch.manual_seed(0)
    frozen = DeepParaphrase(design)
    torch.manual_seed(0)
    learning = LearningVectors(design, 0, words=["cats", "dogs", "sleeps"], dimensions=128, rate=1)

    logits = learning(batch)
    narrow = [pair._replace(a=pair.a[:, :64], b=pair.b[:, :64]) for pair in batch]
    assert logits.item() == pytest.approx(frozen(narrow).item(), abs=1e-6)
    logits.backward()
    assert learning.shifts.any(dim=1).tolist() == [False, True, False, True]
    assert learning(batch).item() < logits.item()


def test_a_cell_of_the_table_says_how_many_seeds_it_has():
    runs = [
        {"recipe": "augdeep-pit", "change": "size", "f1": 0.60, "dev_auc": 0.7},
        {"recipe": "augdeep-pit", "change": "size", "f1": 0.64, "dev_auc": 0.8},
        {"recipe": "augdeep-msrpc", "change": "size", "accuracy": 0.75, "f1": 0.9},
    ]
    assert "| size | 0.750 (1) | 0.620 ±0.020 (2); 0.700 |  |" in table(runs).splitlines()
