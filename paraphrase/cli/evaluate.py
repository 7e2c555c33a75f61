"""`evaluate`: measure a scorer on a corpus or on a labelled file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraphrase.cli import columns
from paraphrase.cli.console import AsJson, ScorerName, print_json, print_table, progress_bar, remark, workspace
from paraphrase.errors import InputError

if TYPE_CHECKING:
    from paraphrase.evaluation import Evaluation
    from paraphrase.evaluation.significance import PairedTest
    from paraphrase.evaluation.slices import SliceErrors

commands = typer.Typer()

LISTED_TOPICS = 25


@commands.command()
def evaluate(
    source: Annotated[
        str, typer.Argument(metavar="CORPUS_OR_FILE", help="msrpc, pit, paws, trec9, sample, everyday, or a file.")
    ],
    scorer: ScorerName = "neural",
    split: Annotated[str | None, typer.Option(help="A corpus's test (default), dev or train split.")] = None,
    threshold: Annotated[float | None, typer.Option(help="From 0 to 1, in place of the scorer's own.")] = None,
    against: Annotated[str | None, typer.Option(help="A second scorer, for a paired test.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Compute every score, reusing none.")] = False,
    as_json: AsJson = False,
    a: columns.A = None,
    b: columns.B = None,
    label: columns.Label = None,
    positive_from: columns.PositiveFrom = None,
    sheet: columns.Sheet = None,
    header: columns.Header = None,
) -> None:
    """Measure a scorer on labelled pairs, with intervals and slices."""
    from paraphrase import evaluation
    from paraphrase.corpora.benchmarks import CORPORA
    from paraphrase.evaluation.significance import paired_test
    from paraphrase.evaluation.slices import error_rates
    from paraphrase.evaluation.traits import by_trait
    from paraphrase.files.reader import Rejection

    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"--threshold {threshold} is out of range. Give a number from 0 to 1.")
    space = workspace()
    scorers = [space.scorers.get(name) for name in (scorer, against) if name is not None]
    reading, rejected = (a, b, label, positive_from, sheet, header), list[Rejection]()
    if source in CORPORA:
        if any(option is not None for option in reading):
            raise InputError(f"{source} is a corpus, so it has no columns to choose. For a file, give ./{source}.")
        items = CORPORA[source].read(space.resources, "test" if split is None else split)
    elif not Path(source).exists():
        raise InputError(f"{source} is neither a file nor a corpus. Check the path, or use {', '.join(CORPORA)}.")
    elif split is not None:
        raise InputError(f"{source} is a file, and only a corpus has splits. Leave out --split.")
    else:
        items, rejected = columns.read(Path(source), *reading).labelled()
        columns.remark_rejected(Path(source), rejected)

    decided = [item for item in items if item.label is not None]
    if not decided:
        raise InputError(f"{source} has no labelled pairs. Name the labels' column with --label, or use `score`.")
    if unlabelled := len(items) - len(decided):
        remark(f"{source}: {unlabelled:,} of {len(items):,} pairs have no label, or a debatable one, and are left out.")
    items = decided + [item for item in items if item.label is None and item.grade is not None]  # Pearson's r uses all
    with progress_bar() as progress:
        scores = [space.predictions.complete(one, [i.pair for i in items], progress, fresh=fresh) for one in scorers]
        traits = by_trait([item.pair for item in decided], space.analyser.wordnet, progress)

    reports = [evaluation.evaluate(*run) for run in zip(scorers, [items] * 2, scores, (threshold, None), strict=False)]
    labels = [item.label or 0 for item in decided]
    verdicts = [s[: len(decided)] >= report.figures.threshold for s, report in zip(scores, reports, strict=True)]
    slices = error_rates(traits, verdicts[0] != labels)
    test = paired_test(labels, before=verdicts[1], after=verdicts[0]) if against else None
    if as_json:
        print_json(
            reports[0].to_json()
            | {"unlabelled": unlabelled, "rejected": [row._asdict() for row in rejected]}
            | {"slices": [row.to_json() for row in slices]}
            | ({"against": reports[1].to_json() | {"unlabelled": unlabelled}, "paired": test.to_json()} if test else {})
        )
        return
    _print_figures(reports)
    if test:
        _print_test(reports[0].scorer, reports[1].scorer, test)
    _print_slices("Slice", slices)
    _print_slices("Kind" if source == "everyday" else "Topic", reports[0].topics)


def _print_figures(reports: list[Evaluation]) -> None:
    from paraphrase.evaluation.metrics import TITLES, shown

    baseline = reports[0].always_yes
    print(f"{baseline.pairs:,} pairs, {baseline.positives:,} with the same meaning. Brackets hold 95% intervals.\n")
    rows = [
        [
            title,
            *(shown(getattr(r.figures, name), r.figures.intervals[name]) for r in reports),
            shown(getattr(baseline, name)),
        ]
        for name, title in TITLES.items()
    ]
    if reports[0].pearson is not None:
        rows.append(["Pearson's r", *(shown(report.pearson) for report in reports)])
    rows.append(["Threshold", *(f"{report.figures.threshold:g}" for report in reports)])
    print_table(["", *(report.scorer for report in reports), "always yes"], rows)
    print("", *(f"Signature: {report.signature}" for report in reports), sep="\n")


def _print_test(first: str, second: str, test: PairedTest) -> None:
    from paraphrase.evaluation.metrics import shown

    print(
        f"\n{first} minus {second}: accuracy {shown(test.difference, test.interval)}, "
        f"F1 {shown(test.f1_difference, test.f1_interval)}.\n"
        f"Only {first} is right on {test.fixed:,} pairs, and only {second} on {test.broken:,}: "
        f"{'more than' if test.significant else 'within'} noise (McNemar's p = {test.p:.2g})."
    )


def _print_slices(heading: str, slices: list[SliceErrors]) -> None:
    from paraphrase.evaluation.metrics import shown

    if not slices:
        return
    listed = slices if len(slices) <= LISTED_TOPICS else sorted(slices, key=lambda row: -row.errors)[:LISTED_TOPICS]
    print()
    print_table(
        [heading, "Pairs", "Errors", "Error rate"],
        ([row.name, f"{row.pairs:,}", f"{row.errors:,}", shown(row.error_rate, row.interval)] for row in listed),
    )
    if len(listed) < len(slices):
        print(f"These are the {len(listed)} with most errors. --json lists all {len(slices):,}.")
