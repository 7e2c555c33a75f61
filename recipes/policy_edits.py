"""Real edits to GitHub's published terms, with model-labelled answers. No model trains on them."""

import hashlib
import json
import tomllib
from pathlib import Path

from paraphrase.core.pair import LabelledPair, Pair
from recipes.mirror import mirrored

LABELS = Path(__file__).parent / "data/policy-labels.toml"
TEST_SHARE = 0.8


def policy_edits(split: str) -> list[LabelledPair]:
    """Paragraphs of Markdown before and after. All the edits of one commit are in one split: dev or test."""
    lines = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    labels = dict.fromkeys(lines["same"], 1) | dict.fromkeys(lines["different"], 0)
    edits = []
    for line, row in enumerate(map(json.loads, mirrored("policy-edits/edits.jsonl").read_bytes().splitlines()), 1):
        label = labels.get(line, row["same"])
        is_tested = hashlib.sha256(row["commit"].encode()).digest()[0] < 256 * TEST_SHARE
        if label is not None and is_tested == (split == "test"):
            edits.append(LabelledPair(Pair(row["a"], row["b"]), int(label), str(line), row["commit"]))
    return edits
