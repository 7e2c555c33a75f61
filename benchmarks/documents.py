"""Measure `diff` for docs/diff.md.

python -m benchmarks.documents [--scorer S] [--errors]      accuracy on the test documents
python -m benchmarks.documents --development                on those in documents.toml, which are for tuning
python -m benchmarks.documents --speed                      two documents of 100 sentences
"""

import argparse
import time
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from scipy.stats import binomtest

from paraphrase.api.diff import diff, summary
from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import progress_bar
from paraphrase.corpora.documents import Extent, RewrittenDocument, rewritten_documents
from paraphrase.documents.report import Diff
from paraphrase.documents.splitting import split
from paraphrase.text.differences import Difference

TIMED_SENTENCES = 100


def development_documents() -> Iterator[RewrittenDocument]:
    for each in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["documents"]:
        original, faithful = each["original"], each["faithful"]
        for was, becomes, *dropped in each["changes"]:
            changed, start = faithful.replace(was, becomes), faithful.index(was)
            edit = start, start + max(len(becomes), 1)
            spans = [sentence.span for sentence in split(changed) if overlap(sentence.span, edit)]
            in_changed = None if dropped else (spans[0][0], spans[-1][1])
            in_original = (
                (original.index(dropped[0]), original.index(dropped[0]) + len(dropped[0])) if dropped else None
            )
            yield RewrittenDocument(each["field"], original, faithful, changed, "any", in_original, in_changed)


def overlap(first: Extent | None, second: Extent | None) -> bool:
    return bool(first and second and first[0] < second[1] and second[0] < first[1])


def names(differences: Sequence[Difference], document: RewrittenDocument) -> bool:
    """Words that were dropped have no place in the rewrite, so theirs is that of the sentence which lost them."""
    return any(
        overlap(each.a_span, document.original_span) or overlap(each.b_span, document.changed_span)
        for each in differences
    )


def share(outcomes: Sequence[bool]) -> str:
    low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return f"{sum(outcomes) / len(outcomes):.3f} ({low:.2f}-{high:.2f}), {sum(outcomes)} of {len(outcomes)}"


def false_alarms(result: Diff) -> Iterator[str]:
    for piece in result.pieces:
        if not piece.same:
            a, b = (" ".join(passage.text for passage in side) for side in (piece.a, piece.b))
            yield f"False alarm, {piece.score:.2f}: {a} | {b}"


def accuracy(workspace: Workspace, documents: Sequence[RewrittenDocument], scorer: str, show_errors: bool) -> None:
    outcomes, errors, rewrites = defaultdict[str, list[bool]](list), list[str](), set[str]()
    with progress_bar() as progress:
        for done, document in enumerate(documents):
            progress("Comparing documents", done, len(documents))
            if document.faithful not in rewrites:
                rewrites.add(document.faithful)
                faithful = diff(document.original, document.faithful, scorer)
                length = "up to 12" if len(split(document.original)) <= 12 else "over 12"
                outcomes["Faithful rewrites called the same"].append(faithful.same)
                outcomes[f"Faithful, {length} sentences"].append(faithful.same)
                outcomes["Reworded pieces passed"] += [p.same for p in faithful.pieces if p.status != "identical"]
                errors += false_alarms(faithful)
            changed = diff(document.original, document.changed, scorer)
            caught = names(changed.differences, document)
            outcomes["Changes caught, with the sentence named"].append(caught)
            outcomes["Changes named by the first difference"].append(names(changed.differences[:1], document))
            outcomes[f"Changes caught: {document.kind}"].append(caught)
            if not caught:
                places = (document.original, document.original_span), (document.changed, document.changed_span)
                errors.append(f"Missed, {document.kind}: {' | '.join(text[slice(*at)] for text, at in places if at)}")
    print(changed.signature)
    for name, found in sorted(outcomes.items()):
        print(f"| {name} | {share(found)} |")
    if show_errors:
        print(*sorted(errors), sep="\n")


def speed(workspace: Workspace, scorer: str) -> None:
    """The development documents end to end, in which hardly a sentence is left as it was."""
    originals, rewrites = list[str](), list[str]()
    for original, faithful in dict.fromkeys((each.original, each.faithful) for each in development_documents()):
        if min(sum(len(split(text)) for text in texts) for texts in (originals, rewrites)) < TIMED_SENTENCES:
            originals.append(original)
            rewrites.append(faithful)
    a, b = "\n\n".join(originals), "\n\n".join(rewrites)
    print(f"{len(split(a))} and {len(split(b))} sentences")
    for name, texts in {
        "Loading the models": ("It rains. We stay in.", "Rain is falling. We remain indoors."),
        "One sentence edited": (a, a.replace("£1,150", "£1,510")),
        "All reworded": (a, b),
        "All reworded, again after one edit": (a, b.replace("£1,150", "£1,510")),
    }.items():
        began = time.perf_counter()
        result = diff(*texts, scorer)
        print(f"| {name} | {time.perf_counter() - began:.1f} s | {summary(result)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scorer", default="strict")
    for flag in ("--development", "--errors", "--speed"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    if options.speed:
        speed(Workspace(), options.scorer)
    else:
        documents = list(development_documents()) if options.development else rewritten_documents()
        accuracy(Workspace(), documents, options.scorer, options.errors)


if __name__ == "__main__":
    main()
