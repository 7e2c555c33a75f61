"""Runs the lines on an exported model's card."""

import re

import pytest

from paraphrase.catalogue import EMBEDDER
from paraphrase.core.pair import Pair
from paraphrase.resources import model_folder
from paraphrase.scorers.pipeline import NeuralScorer

PAIRS = [Pair("alpha 7 is open", "alpha 7 was not open"), Pair("the parcel is late", "a parcel was lost")]


def assert_card_reproduces(folder, model):
    lines = re.search(r"```python\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)[1]
    lines = lines.replace('folder = "."', f"folder = {str(folder)!r}")
    if EMBEDDER.name in lines:
        lines = lines.replace(EMBEDDER.name, str(model_folder(EMBEDDER.name)))
    card = {}
    exec(lines, card)
    ours = NeuralScorer(model, "fp32").score(PAIRS)
    assert 0.001 < ours.min() <= ours.max() < 0.9999  # where a wrong formula would show
    assert [card["probability"](*pair) for pair in PAIRS] == pytest.approx(ours.tolist(), abs=1e-4)
    return card
