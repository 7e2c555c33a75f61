"""Readers of the public data that only the recipes and the benchmarks use."""

import json
from collections import defaultdict

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.corpora.readers import Files, hash_byte, read_records


def is_held_out(name: str) -> bool:
    """A fixed third of CLINC150's intents and StackFAQ's questions, which no model of ours trains on."""
    return hash_byte(name) % 3 == 0


def clinc_intents(files: Files, part: str = "train") -> dict[str, list[str]]:
    """Each intent's requests."""
    requests = defaultdict(list)
    for text, intent in json.loads(files["data_full.json"].read_bytes())[part]:
        requests[intent].append(text)
    return dict(requests)


def stackfaq_questions(files: Files) -> dict[str, list[str]]:
    """Each question's rephrasings."""
    entries = json.loads(files["stackExchange-FAQ.json"].read_bytes())["root"]["qapair"]
    return {entry["question"]: [text for text in entry["rephr"] if text and text != "*"] for entry in entries}


def counterfactual_snli(files: Files, split: str) -> list[tuple[Pair, str]]:
    """A premise and a hypothesis, with entailment, neutral or contradiction."""
    rows = read_records(files[f"{split}.tsv"], "\t")
    return [(Pair(row["sentence1"], row["sentence2"]), row["gold_label"]) for row in rows]


def semantoneg(files: Files) -> list[LabelledPair]:
    """Each sentence with its negated antonym, which is the same, and with the negation or the antonym alone."""
    tasks = map(json.loads, files["SemAntoNeg_v1.0.json"].read_bytes().splitlines())
    return [
        LabelledPair(Pair(task["input"], text), int(place == task["label"]))
        for task in tasks
        for place, text in enumerate(task["sentences"])
    ]
