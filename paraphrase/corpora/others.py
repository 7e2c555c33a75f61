"""Readers of the public corpora beyond the papers' own, which ask `strict`'s question or `intent`'s."""

import csv
import hashlib
import json
from collections import defaultdict
from pathlib import Path

from paraphrase.core.pair import LabelledPair, Pair

Files = dict[str, Path]

PAWSX_LANGUAGES = ("de", "es", "fr", "ja", "ko", "zh")
PAWSX_TEST_ROWS = 500


def tab_separated(path: Path) -> list[list[str]]:
    # Quotes are literal here: parsing them merges 114 of MSRPC's training rows. Quora has some damaged bytes.
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row]


def _records(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def mrpc_r1(files: Files, split: str) -> list[LabelledPair]:
    """MSRPC's own pairs, the same only if they needed no correction. Its training file is our development split."""
    rows = _records(files[f"mrpc_{'test' if split == 'test' else 'train'}_corrected.csv"])
    labels: dict[Pair, int] = {}
    for row in rows:
        is_strict = (row["remarks"], row["new_label"]) == ("no need to correct", "1")
        labels.setdefault(Pair(row["og_s1"], row["og_s2"]), int(is_strict))
    return [LabelledPair(pair, label, str(n)) for n, (pair, label) in enumerate(labels.items(), 1)]


def quora(files: Files, split: str) -> list[LabelledPair]:
    return [LabelledPair(Pair(a, b), int(label), id) for label, a, b, id in tab_separated(files[f"{split}.tsv"])]


def covid_qa(files: Files, split: str) -> list[LabelledPair]:
    rows = enumerate(_records(files["eval_question_similarity_en.csv"]), 1)
    return [LabelledPair(Pair(row["question_1"], row["question_2"]), int(row["similar"]), str(n)) for n, row in rows]


def paraquality(files: Files, split: str) -> list[LabelledPair]:
    """Each request with its paraphrases that were marked correct and nothing else, or as a semantic error."""
    pairs = []
    for task in json.loads(files["para-quality.json"].read_bytes()):
        for attempt in task["paraphrases"]:
            is_correct = attempt["category"] == ["Correct"]
            if is_correct or "Semantic Error" in attempt["category"]:
                pairs.append((Pair(task["expression"], attempt["paraphrase"]), int(is_correct)))
    return [LabelledPair(pair, label, str(n)) for n, (pair, label) in enumerate(pairs, 1) if not pair.fault()]


def pawsx_rows(files: Files) -> list[tuple[dict[str, Pair], int]]:
    """The rows that every language translates, each with the English row's label. The last 500 are for testing."""
    tables = {language: tab_separated(files[f"dev-{language}.tsv"]) for language in ("en", *PAWSX_LANGUAGES)}
    rows = [dict(zip(tables, cells, strict=True)) for cells in zip(*tables.values(), strict=True)]
    return [
        ({language: Pair(a, b) for language, (a, b, _) in row.items()}, int(row["en"][2]))
        for row in rows
        if not any({"NS", ""} & set(cells) for cells in row.values())
    ]


def pawsx(files: Files, split: str) -> list[LabelledPair]:
    """Each test row in each language, and with its first sentence in English."""
    rows = pawsx_rows(files)[-PAWSX_TEST_ROWS:]
    return [
        LabelledPair(Pair(pairs[first].a, pairs[second].b), label, f"{first}-{second}-{n}", f"{first}-{second}")
        for second in PAWSX_LANGUAGES
        for first in (second, "en")
        for n, (pairs, label) in enumerate(rows, 1)
    ]


def is_held_out(name: str) -> bool:
    """A fixed third of CLINC150's intents and StackFAQ's questions, which no model of ours trains on."""
    return hashlib.sha256(name.encode()).digest()[0] % 3 == 0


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
    rows = _records(files[f"{split}.tsv"], "\t")
    return [(Pair(row["sentence1"], row["sentence2"]), row["gold_label"]) for row in rows]


def semantoneg(files: Files) -> list[LabelledPair]:
    """Each sentence with its negated antonym, which is the same, and with the negation or the antonym alone."""
    tasks = map(json.loads, files["SemAntoNeg_v1.0.json"].read_bytes().splitlines())
    return [
        LabelledPair(Pair(task["input"], text), int(place == task["label"]))
        for task in tasks
        for place, text in enumerate(task["sentences"])
    ]
