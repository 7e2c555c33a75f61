"""Measure `diff` for docs/diff.md.

python -m benchmarks.documents [PART...]      accuracy on the test parts of: policies, condaqa, ours, cases
python -m benchmarks.documents --development  on the parts that are for tuning
python -m benchmarks.documents --speed        200,000 characters with 20 edited sentences, and a cold command
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from scipy.stats import binomtest

from benchmarks.rewritten_documents import Extent, RewrittenDocument, development_documents, rewritten_documents
from paraphrase.api.diff import diff
from paraphrase.api.workspace import current_workspace
from paraphrase.core.pair import LabelledPair
from paraphrase.corpora.readers import condaqa_passages
from paraphrase.documents.report import Diff, Piece
from recipes.policy_edits import policy_edits

CASES = Path(__file__).parents[1] / "tests/cases/rewrites.jsonl"
TIMED_CHARACTERS = 200_000
TIMED_EDITS = 20
RUNS = 3

Check = Callable[[str, str], Diff]
Rows = Iterator[tuple[str, Sequence[bool]]]


def edits(name: str, labelled: Sequence[LabelledPair], check: Check, errors: list[str]) -> Rows:
    changes, harmless = ([check(*row.pair) for row in labelled if row.label == label] for label in (0, 1))
    for kind, results in (("changes", changes), ("harmless edits", harmless)):
        for outcome in ("same", "unsure", "different"):
            yield f"{name}, {kind}: {outcome}", [result.outcome == outcome for result in results]
    errors += [_error("Missed", piece) for result in changes if result.same for piece in result.worst_first]
    errors += [_error("Raised", piece) for result in harmless for piece in result.pieces if not piece.same]


def ours(documents: Sequence[RewrittenDocument], check: Check, errors: list[str]) -> Rows:
    faithful = [check(*texts) for texts in dict.fromkeys((each.original, each.faithful) for each in documents)]
    pieces = [piece for result in faithful for piece in result.worst_first]
    for outcome in ("different", "unsure"):
        yield f"Our faithful rewrites, reworded pieces: {outcome}", [piece.outcome == outcome for piece in pieces]
    yield "Our faithful rewrites, passed whole", [result.same for result in faithful]
    errors += [_error("Raised", piece) for piece in pieces if not piece.same]

    changed = [_pieces_with_the_change(each, check(each.original, each.changed)) for each in documents]
    yield "Our changed rewrites, the changed piece: same", [all(piece.same for piece in own) for own in changed]
    yield (
        "Our changed rewrites, the changed piece: different",
        [any(p.outcome == "different" for p in own) for own in changed],
    )
    errors += [_error("Missed", piece) for own in changed if all(piece.same for piece in own) for piece in own]


def cases(check: Check, errors: list[str]) -> Rows:
    right = []
    for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()):
        result = check(case["a"], case["b"])
        expected = case["expect"].removeprefix("not ")
        right.append((result.outcome == expected) != case["expect"].startswith("not "))
        errors += [] if right[-1] else [_error(case["name"], piece) for piece in result.worst_first]
    yield "tests/cases/rewrites.jsonl, as expected", right


def speed(check: Check, scorer: str) -> None:
    """The long document is people's prose: CondaQA's training passages, 20 of them with their real edits."""
    edited = {
        row.pair.a: row.pair.b for row in condaqa_passages(current_workspace().resources.fetch("condaqa"), "train")
    }
    passages: list[str] = []
    for passage in edited:
        passages += [passage] if sum(map(len, passages)) < TIMED_CHARACTERS else []
    check("It rains. We stay in. So do you.", "Rain is falling. We remain indoors. You do too.")  # loads the models
    seconds, draw = [], random.Random(0)
    for run in range(RUNS):
        chosen = set(draw.sample(passages, TIMED_EDITS))
        a = f"# Run {run}\n\n" + "\n\n".join(passages)  # a new text, so that nothing of the last run is remembered
        b = f"# Run {run}\n\n" + "\n\n".join(edited[each] if each in chosen else each for each in passages)
        began = time.perf_counter()
        result = check(a, b)
        result.to_json()
        seconds.append(time.perf_counter() - began)
    print(f"| {len(a):,} characters, {TIMED_EDITS} edits, models loaded | {median(seconds):.1f} s | {result.summary} |")

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("a.md", "b.md")]
        files[0].write_text("The shop opens at nine. Refunds are paid within a week. Dogs are welcome.")
        files[1].write_text("The shop opens at nine. We pay refunds within a week. Dogs are welcome.")
        command = _seconds("-m", "paraphrase", "diff", *map(str, files), "--scorer", scorer, "--allow-unsure")
    torch = _seconds("-c", "import torch")
    print(
        f"| One edited sentence, from a cold process | {command:.1f} s | {command / torch:.1f} times `import torch` |"
    )


def _seconds(*arguments: str) -> float:
    found = []
    for _ in range(RUNS):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        found.append(time.perf_counter() - began)
    return median(found)


def _pieces_with_the_change(document: RewrittenDocument, result: Diff) -> list[Piece]:
    def overlap(span: Extent | None, start: int, end: int) -> bool:
        return span is not None and span[0] < end and start < span[1]

    return [
        piece
        for piece in result.pieces
        if any(overlap(document.original_span, each.start, each.end) for each in piece.a)
        or any(overlap(document.changed_span, each.start, each.end) for each in piece.b)
    ]


def _error(title: str, piece: Piece) -> str:
    a, b = (" ".join(passage.words.text for passage in side) for side in (piece.a, piece.b))
    return f"{title}, {piece.status}, {piece.score:.2f}\n  - {a}\n  + {b}\n  ! {' '.join(piece.reasons)}"


def _share(outcomes: Sequence[bool]) -> str:
    low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return f"{sum(outcomes) / len(outcomes):.1%} ({low:.0%} to {high:.0%}) | {sum(outcomes)} of {len(outcomes)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["policies", "condaqa", "ours", "cases"])
    parser.add_argument("--scorer", help="by default strict, or multilingual for other languages")
    parser.add_argument("--passages", type=int, help="take only so many of CondaQA's, always the same ones")
    for flag in ("--development", "--errors", "--speed"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    workspace, split, errors = current_workspace(), "dev" if options.development else "test", list[str]()

    def check(a: str, b: str) -> Diff:
        return diff(a, b, options.scorer)

    def condaqa() -> list[LabelledPair]:
        passages = condaqa_passages(workspace.resources.fetch("condaqa"), split)
        return random.Random(0).sample(passages, len(passages))[: options.passages]

    if options.speed:
        return speed(check, options.scorer or "strict")
    parts = {
        "policies": lambda: edits("Policy edits", policy_edits(split), check, errors),
        "condaqa": lambda: edits("CondaQA", condaqa(), check, errors),
        "ours": lambda: ours(
            list(development_documents() if options.development else rewritten_documents()), check, errors
        ),
        "cases": lambda: cases(check, errors),
    }
    print(check("It rains.", "It rains.").signature)
    for part in options.parts:
        for name, outcomes in parts[part]():
            print(f"| {name} | {_share(outcomes)} |", flush=True)
    print(*errors if options.errors else (), sep="\n")
    return None


if __name__ == "__main__":
    main()
