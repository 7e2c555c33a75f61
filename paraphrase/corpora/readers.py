"""Each corpus's files, read into labelled pairs by split."""

import csv
import hashlib
import json
import random
import re
import zipfile
from dataclasses import replace
from pathlib import Path

from paraphrase.core.pair import LabelledPair, Pair
from paraphrase.files.labels import pit_judgement

Files = dict[str, Path]

DATA = Path(__file__).parent / "data"
PAWS_TRAINING_PAIRS = 7_000
TREC_SEED = 9
TREC_HELD_OUT = 0.7
PAWSX_LANGUAGES = ("de", "es", "fr", "ja", "ko", "zh")
PAWSX_TEST_ROWS = 500
CONDAQA_FILES = {"train": (1, 2, 3), "dev": (4,), "test": (5,)}
CONDAQA_EDITS = {1: "paraphrase", 2: "scope", 3: "affirmative"}
ITERATER_LABELS = {"fluency": 1, "meaning-changed": 0}


def tab_separated(path: Path) -> list[list[str]]:
    # Quotes are literal here: parsing them merges 114 of MSRPC's training rows. Quora has some damaged bytes.
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row]


def read_records(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def msrpc(files: Files, split: str) -> list[LabelledPair]:
    """The development split is GLUE's 408 pairs, taken out of the training file."""
    rows = tab_separated(files["msr_paraphrase_test.txt" if split == "test" else "msr_paraphrase_train.txt"])[1:]
    if split != "test":
        development = {tuple(ids) for ids in tab_separated(files["dev_ids.tsv"])}
        rows = [row for row in rows if ((row[1], row[2]) in development) == (split == "dev")]
    return [LabelledPair(Pair(a, b), int(label), f"{a_id}-{b_id}") for label, a_id, b_id, a, b in rows]


def pit(files: Files, split: str) -> list[LabelledPair]:
    if split == "train":
        with files["train.csv"].open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))[1:]
        return [LabelledPair(Pair(a, b), int(label), str(n)) for n, (a, b, label) in enumerate(rows, 1)]
    pairs = []
    for n, (_, topic, a, b, cell, *_) in enumerate(tab_separated(files[f"{split}.data"]), 1):
        label, grade = pit_judgement(cell)
        pairs.append(LabelledPair(Pair(a, b), label, str(n), topic, grade))
    return pairs


def paws(files: Files, split: str) -> list[LabelledPair]:
    """PAWS's own training file is not downloaded: its development file is cut into train and dev."""
    rows = tab_separated(files["test.tsv" if split == "test" else "dev.tsv"])[1:]
    part = {"train": slice(PAWS_TRAINING_PAIRS), "dev": slice(PAWS_TRAINING_PAIRS, None), "test": slice(None)}[split]
    return [LabelledPair(Pair(a, b), int(label), id) for id, a, b, label in rows[part]]


def trec9_sets(path: Path) -> list[list[tuple[str, str]]]:
    """Each original question followed by its variants, as (number, text)."""
    blocks = path.read_text(encoding="latin-1").split("Orig:")[1:]
    return [re.findall(r"^\s*(\d+)\.\s+(.*\S)", block, re.MULTILINE) for block in blocks]


def trec9(files: Files, split: str) -> list[LabelledPair]:
    """Each variant with its own original (same), and with another set's original from the same split (different)."""
    chance = random.Random(TREC_SEED)
    sets = trec9_sets(files["trec9variants"])
    chance.shuffle(sets)
    held_out = round(TREC_HELD_OUT * len(sets))
    sets = sets[:held_out] if split == "test" else sets[held_out:]
    pairs = []
    for original, *variants in sets:
        strangers = [other[0] for other in sets if other[0] != original]
        for number, variant in variants:
            for label, (other_number, other) in ((1, original), (0, chance.choice(strangers))):
                pairs.append(LabelledPair(Pair(other, variant), label, f"{other_number}-{number}"))
    return pairs


def sample(_: Files, split: str) -> list[LabelledPair]:
    rows = enumerate(tab_separated(DATA / "sample.tsv")[1:], 1)
    return [
        LabelledPair(Pair(a, b), int(label), str(n), topic) for n, (part, topic, a, b, label) in rows if part == split
    ]


def everyday(_: Files, split: str) -> list[LabelledPair]:
    rows = enumerate(tab_separated(DATA / "everyday.tsv")[1:], 1)
    return [LabelledPair(Pair(a, b), int(label), str(n), f"{level}: {kind}") for n, (kind, level, a, b, label) in rows]


def mrpc_r1(files: Files, split: str) -> list[LabelledPair]:
    """MSRPC's own pairs, the same only if they needed no correction. Its training file is our development split."""
    rows = read_records(files[f"mrpc_{'test' if split == 'test' else 'train'}_corrected.csv"])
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
        rows = [row for row in rows if (hash_byte(str(row["doc_id"])) % 5 == 0) == (split == "dev")]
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
    rows = enumerate(read_records(files["eval_question_similarity_en.csv"]), 1)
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


def hash_byte(name: str) -> int:
    """A number that is the same on every run, to split by."""
    return hashlib.sha256(name.encode()).digest()[0]
