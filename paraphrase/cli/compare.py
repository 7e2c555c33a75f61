"""`paraphrase compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from paraphrase.cli.console import AsJson, print_json, print_table, progress_bar, remark, workspace
from paraphrase.core.pair import LABEL_NAMES, Pair
from paraphrase.errors import UnavailableError

if TYPE_CHECKING:
    from paraphrase.comparison import Comparison

commands = typer.Typer()


@commands.command()
def compare(
    a: Annotated[str, typer.Argument(help="The first sentence. Put -- before one that starts with a dash.")],
    b: Annotated[str, typer.Argument(help="The second sentence.")],
    as_json: AsJson = False,
) -> None:
    """Compare two sentences: the verdict, and all the evidence beside it."""
    pair = Pair(a, b).checked()
    with progress_bar() as progress:
        progress("Loading the models")
        comparison = workspace().comparer.compare(pair)
    if as_json:
        print_json(comparison.to_json())
    else:
        _print(comparison)
    no_verdict = comparison.unavailable.get("neural")
    for note in (*comparison.notes, *dict.fromkeys(comparison.unavailable.values())):
        if note != no_verdict:
            remark(note)
    if no_verdict:
        raise UnavailableError(no_verdict)


def _print(comparison: Comparison) -> None:
    from paraphrase.comparison import wording

    if "neural" in comparison.scores:
        verdict = comparison.verdict
        chance = f"{wording.percent(verdict.probability)} likely to mean the same, says {verdict.model}"
        print(f"{LABEL_NAMES[verdict.paraphrase]} ({chance})")
        if verdict.relation:
            print(wording.RELATIONS[verdict.relation])
        print(wording.agreement(comparison), end="\n\n")
    others = [name for name in comparison.scores if name != "neural"]
    print_table(["Scorer", "Score", "Threshold", "Says"], (_score_row(comparison, name) for name in others))
    if "hybrid" in comparison.scores:
        print(f"hybrid = {wording.hybrid_sum(comparison)}")
    if comparison.conversions:
        print()
        rows = ((each.word, each.lemma, each.noun, each.source) for each in comparison.conversions)
        print_table(["Word", "Lemma", "Noun", "Source"], rows)
    if matches := wording.best_matches(comparison.entities):
        print()
        rows = ((each.a, each.b, f"{each.similarity:.2f}", wording.BASES[each.basis]) for each in matches)
        print_table(["Name", "Closest name", "Similarity", "Basis"], rows)
        print(f"{wording.count_source(comparison.entities.source)}.")


def _score_row(comparison: Comparison, scorer: str) -> tuple[str, str, str, str]:
    from paraphrase.comparison import wording

    score, threshold = comparison.scores[scorer], comparison.thresholds[scorer]
    says = "nothing to compare" if wording.is_idle(comparison, scorer) else LABEL_NAMES[score >= threshold].lower()
    return scorer, wording.figure(score, threshold), f"{threshold:.2f}", says
