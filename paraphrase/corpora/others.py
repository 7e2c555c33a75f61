"""Readers of the public corpora beyond the papers' own, which ask `strict`'s question or `intent`'s."""

import csv
import hashlib
import json
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from paraphrase.core.pair import LabelledPair, Pair

Files = dict[str, Path]

PAWSX_LANGUAGES = ("de", "es", "fr", "ja", "ko", "zh")
PAWSX_TEST_ROWS = 500
CONDAQA_FILES = {"train": (1, 2, 3), "dev": (4,), "test": (5,)}
CONDAQA_EDITS = {1: "paraphrase", 2: "scope", 3: "affirmative"}
ITERATER_LABELS = {"fluency": 1, "meaning-changed": 0}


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


def condaqa_passages(files: Files, split: str) -> list[LabelledPair]:
    """Each passage with a crowd worker's edit: a paraphrase, or a change to its negation."""
    kinds: dict[Pair, str] = {}
    for number in CONDAQA_FILES[split]:
        for row in map(json.loads, files[f"conda_fewshot_test_{number}.json"].read_bytes().splitlines()):
            if row["PassageEditID"] in CONDAQA_EDITS and row["original passage"].split() != row["sentence1"].split():
                kinds[Pair(row["original passage"], row["sentence1"])] = CONDAQA_EDITS[row["PassageEditID"]]
    rows = enumerate(kinds.items(), 1)
    return [LabelledPair(pair, int(kind == "paraphrase"), str(n), kind) for n, (pair, kind) in rows]


def condaqa(files: Files, split: str) -> list[LabelledPair]:
    rows = [replace(row, pair=edited_sentences(row.pair)) for row in condaqa_passages(files, split)]
    return [row for row in rows if not row.pair.fault()]


def edited_sentences(pair: Pair) -> Pair:
    """Two versions of a passage, without the sentences that both begin or end with."""
    a, b = (re.split(r"(?<=[.!?])\s+(?=[A-Z])", text.strip()) for text in pair)
    for end in (0, -1):
        while min(len(a), len(b)) > 1 and a[end].split() == b[end].split():
            del a[end], b[end]
    return Pair(" ".join(a), " ".join(b))


def iterater_edits(files: Files, split: str) -> list[LabelledPair]:
    """Only two kinds of edit have a label. We test on its two small splits, and take dev from its training split."""
    with zipfile.ZipFile(files["human_sent_level.zip"]) as archive:
        parts = [archive.read(f"human_sent_level/{name}.json") for name in ("dev", "test", "train")]
    rows = [json.loads(line) for part in (parts[:2] if split == "test" else parts[2:]) for line in part.splitlines()]
    if split != "test":
        rows = [row for row in rows if (_lot(str(row["doc_id"])) % 5 == 0) == (split == "dev")]
    kinds = {Pair(row["before_sent"].strip(), row["after_sent"].strip()): row["labels"] for row in rows}
    return [
        LabelledPair(pair, ITERATER_LABELS.get(kind), str(n), kind)
        for n, (pair, kind) in enumerate(kinds.items(), 1)
        if not pair.fault()
    ]


def iterater(files: Files, split: str) -> list[LabelledPair]:
    return [row for row in iterater_edits(files, split) if row.label is not None]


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
    return _lot(name) % 3 == 0


def _lot(name: str) -> int:
    return hashlib.sha256(name.encode()).digest()[0]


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
